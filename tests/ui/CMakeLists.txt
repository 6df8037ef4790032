opscope_tests(widgets opscope::shell Qt6::Svg)
