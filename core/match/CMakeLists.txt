opscope_library(match PUBLIC opscope::query PRIVATE opscope::boost re2::re2)
