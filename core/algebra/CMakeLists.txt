opscope_library(algebra PUBLIC opscope::base)
