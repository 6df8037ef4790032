opscope_library(suggest PUBLIC opscope::compose opscope::explain)
