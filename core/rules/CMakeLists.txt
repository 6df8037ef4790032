opscope_library(rules PUBLIC opscope::algebra opscope::graph PRIVATE opscope::re2)
