opscope_library(graph PUBLIC opscope::base)
