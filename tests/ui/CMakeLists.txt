opscope_tests(opscope::shell Qt6::Svg)
