opscope_library(models HEADERS widgets PUBLIC opscope::session)
