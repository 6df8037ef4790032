opscope_library(session PUBLIC opscope::jobs opscope::render opscope::report PRIVATE opscope::io)
