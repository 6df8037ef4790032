opscope_tests(standard opscope::operations opscope::report opscope::trace opscope::learn opscope::layout opscope::measure opscope::platform
    opscope::onnx rapidcheck)
