opscope_library(infer PUBLIC opscope::graph PRIVATE opscope::onnx opscope::worker)
