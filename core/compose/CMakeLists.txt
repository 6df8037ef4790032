opscope_library(compose PUBLIC opscope::query PRIVATE opscope::onnx opscope::re2)
