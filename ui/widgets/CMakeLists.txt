opscope_library(widgets HEADERS widgets PUBLIC opscope::render Qt6::Widgets)
