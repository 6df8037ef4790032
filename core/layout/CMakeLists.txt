opscope_library(layout PUBLIC opscope::graph)
