opscope_tests(opscope::report opscope::layout opscope::onnx rapidcheck)
