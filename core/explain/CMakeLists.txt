opscope_library(explain PUBLIC opscope::match)
