opscope_library(edit PUBLIC opscope::transform
    PRIVATE opscope::convert opscope::imports opscope::onnx $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
