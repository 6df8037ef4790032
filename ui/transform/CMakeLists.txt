opscope_library(transform_ui HEADERS widgets PUBLIC opscope::canvas opscope::panels opscope::transform)
