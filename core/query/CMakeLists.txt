opscope_library(query PUBLIC opscope::graph PRIVATE opscope::re2)
