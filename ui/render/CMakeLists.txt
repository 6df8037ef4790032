opscope_library(render HEADERS gui PUBLIC opscope::layout opscope::report opscope::trace Qt6::Gui PRIVATE Qt6::Svg)
