opscope_library(diagram PUBLIC opscope::blocks opscope::layout)
