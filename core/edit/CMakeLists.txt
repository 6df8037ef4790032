opscope_library(edit PUBLIC opscope::transform PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
