opscope_tests(standard opscope::report opscope::trace opscope::learn opscope::layout opscope::onnx rapidcheck)
