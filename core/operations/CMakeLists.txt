opscope_library(operations PUBLIC opscope::edit opscope::explain)
