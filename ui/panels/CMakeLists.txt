opscope_library(panels PUBLIC opscope::models Qt6::Widgets)
