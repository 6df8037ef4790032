opscope_library(convert PUBLIC opscope::io PRIVATE opscope::onnx opscope::worker)
