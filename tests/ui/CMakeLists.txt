opscope_tests(widgets opscope::shell opscope::platform Qt6::Svg)
