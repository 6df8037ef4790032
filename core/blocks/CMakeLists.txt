opscope_library(blocks PUBLIC opscope::match)
