opscope_library(session HEADERS widgets PUBLIC opscope::workspace opscope::io opscope::jobs opscope::learn opscope::render opscope::report)
