opscope_library(io PUBLIC opscope::graph PRIVATE opscope::onnx opscope::platform)
file(GLOB others CONFIGURE_DEPENDS ../onnx/*.cpp ../infer/*.cpp ../check/*.cpp)
target_sources(opscope_io PRIVATE ${others})
