opscope_library(view PUBLIC opscope::diagram opscope::io
    PRIVATE opscope::re2 $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
