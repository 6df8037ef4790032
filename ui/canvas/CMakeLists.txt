opscope_library(canvas HEADERS widgets PUBLIC opscope::models Qt6::Widgets)
