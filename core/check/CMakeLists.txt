opscope_library(check PUBLIC opscope::graph PRIVATE opscope::infer opscope::onnx opscope::worker)
