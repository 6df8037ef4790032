opscope_library(infer PUBLIC opscope::rules PRIVATE opscope::onnx opscope::worker)
