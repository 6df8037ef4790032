opscope_library(report PUBLIC opscope::match PRIVATE nlohmann_json::nlohmann_json)
