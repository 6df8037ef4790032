opscope_library(canvas PUBLIC opscope::models Qt6::Widgets)
