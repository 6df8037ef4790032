opscope_library(canvas HEADERS widgets PUBLIC opscope::models opscope::widgets)
