opscope_library(query PUBLIC opscope::analysis PRIVATE opscope::re2)
