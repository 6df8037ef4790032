opscope_library(compose PUBLIC opscope::query PRIVATE opscope::re2)
