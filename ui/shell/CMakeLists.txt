opscope_library(shell PUBLIC opscope::canvas opscope::panels PRIVATE opscope::io)
