opscope_library(learn PUBLIC opscope::match PRIVATE re2::re2)
