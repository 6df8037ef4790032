opscope_library(panels HEADERS widgets PUBLIC opscope::models opscope::widgets)
