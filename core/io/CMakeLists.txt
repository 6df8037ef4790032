opscope_library(io PUBLIC opscope::graph PRIVATE opscope::onnx opscope::platform)
