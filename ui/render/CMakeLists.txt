opscope_library(render PUBLIC opscope::diagram opscope::io opscope::layout opscope::report opscope::trace Qt6::Gui)
