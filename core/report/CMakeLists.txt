opscope_library(report PUBLIC opscope::explain PRIVATE nlohmann_json::nlohmann_json)
