opscope_library(workspace HEADERS widgets PUBLIC opscope::document opscope::learn opscope::platform PRIVATE Qt6::Svg)
target_compile_definitions(opscope_workspace PRIVATE OPSCOPE_VERSION="${PROJECT_VERSION}")

file(GLOB icons CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/icons/*.svg)
qt_add_resources(opscope_workspace opscope PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources
    FILES ${PROJECT_SOURCE_DIR}/resources/style.qss ${icons})
