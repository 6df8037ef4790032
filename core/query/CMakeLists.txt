opscope_library(query PUBLIC opscope::graph PRIVATE re2::re2)
