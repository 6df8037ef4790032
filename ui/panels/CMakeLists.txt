opscope_library(panels HEADERS widgets PUBLIC opscope::models Qt6::Widgets)
