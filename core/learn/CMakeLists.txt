opscope_library(learn PUBLIC opscope::match PRIVATE opscope::re2)
