opscope_library(jobs PUBLIC opscope::layout Qt6::Core PRIVATE opscope::worker)
