opscope_library(figures PUBLIC opscope::render PRIVATE Qt6::Svg)
