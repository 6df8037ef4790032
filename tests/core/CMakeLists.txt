opscope_tests(standard opscope::report opscope::layout opscope::onnx rapidcheck)
