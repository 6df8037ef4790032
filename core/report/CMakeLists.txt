opscope_library(report PUBLIC opscope::blocks opscope::suggest PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
