opscope_library(render PUBLIC opscope::io opscope::layout opscope::report opscope::trace Qt6::Gui PRIVATE Qt6::Svg)
