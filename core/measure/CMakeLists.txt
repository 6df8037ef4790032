opscope_library(measure PUBLIC opscope::io opscope::infer)
