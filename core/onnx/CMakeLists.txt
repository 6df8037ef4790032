opscope_library(onnx PUBLIC opscope::graph opscope::onnx_libraries PRIVATE opscope::worker)
