opscope_library(transform PUBLIC opscope::io opscope::match PRIVATE opscope::boost nlohmann_json::nlohmann_json re2::re2)
