opscope_library(session HEADERS gui PUBLIC opscope::io opscope::jobs opscope::learn opscope::render opscope::report)
