opscope_library(transform PUBLIC opscope::infer opscope::io opscope::match
    PRIVATE opscope::compose opscope::onnx opscope::re2 $<BUILD_INTERFACE:opscope::boost> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
