opscope_library(report PUBLIC opscope::explain PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
