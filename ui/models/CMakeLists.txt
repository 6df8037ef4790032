opscope_library(models PUBLIC opscope::session)
