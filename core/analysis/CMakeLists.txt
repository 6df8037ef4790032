opscope_library(analysis PUBLIC opscope::io opscope::measure)
