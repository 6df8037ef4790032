opscope_library(document HEADERS widgets PUBLIC opscope::jobs opscope::operations opscope::render opscope::report
    opscope::view)
