opscope_library(layout PUBLIC opscope::base PRIVATE opscope::worker)
