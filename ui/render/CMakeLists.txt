opscope_library(render PUBLIC opscope::layout opscope::report Qt6::Gui PRIVATE Qt6::Svg)
