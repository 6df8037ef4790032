opscope_library(match PUBLIC opscope::query PRIVATE $<BUILD_INTERFACE:opscope::boost> opscope::onnx opscope::re2)
