opscope_library(platform PUBLIC opscope::base)
