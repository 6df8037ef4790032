opscope_library(session HEADERS gui PUBLIC opscope::jobs opscope::render opscope::report PRIVATE opscope::io)
