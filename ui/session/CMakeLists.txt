opscope_library(session HEADERS gui PUBLIC opscope::jobs opscope::learn opscope::render opscope::report PRIVATE opscope::io)
