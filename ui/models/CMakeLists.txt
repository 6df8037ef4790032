opscope_library(models HEADERS gui PUBLIC opscope::session)
