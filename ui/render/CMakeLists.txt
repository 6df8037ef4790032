opscope_library(render HEADERS widgets PUBLIC opscope::io
    opscope::layout opscope::report opscope::trace Qt6::Gui PRIVATE Qt6::Svg)
