opscope_library(layout PUBLIC opscope::graph PRIVATE opscope::worker)
