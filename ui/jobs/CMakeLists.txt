opscope_library(jobs PUBLIC opscope::base Qt6::Core)
