opscope_library(diagram PUBLIC opscope::blocks opscope::layout PRIVATE opscope::re2)
