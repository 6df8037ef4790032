opscope_library(shell HEADERS widgets PUBLIC opscope::widgets opscope::workspace)
