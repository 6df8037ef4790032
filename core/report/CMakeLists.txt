opscope_library(report PUBLIC opscope::suggest PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
