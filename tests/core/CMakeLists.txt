opscope_tests(standard opscope::report opscope::trace opscope::learn opscope::layout opscope::measure opscope::platform
    opscope::onnx rapidcheck)
