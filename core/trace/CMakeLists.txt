opscope_library(trace PUBLIC opscope::compose opscope::explain)
