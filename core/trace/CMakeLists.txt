opscope_library(trace PUBLIC opscope::explain)
