opscope_library(transform_ui PUBLIC opscope::canvas opscope::panels opscope::transform)
