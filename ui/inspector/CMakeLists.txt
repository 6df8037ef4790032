opscope_library(inspector HEADERS widgets PUBLIC opscope::panels opscope::measure)
