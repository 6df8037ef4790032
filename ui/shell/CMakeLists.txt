opscope_library(shell HEADERS widgets PUBLIC opscope::canvas opscope::inspector opscope::panels opscope::transform_ui PRIVATE opscope::io Qt6::Svg)
target_compile_definitions(opscope_shell PRIVATE OPSCOPE_VERSION="${PROJECT_VERSION}")

file(GLOB icons CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/icons/*.svg)
qt_add_resources(opscope_shell opscope PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources
    FILES ${PROJECT_SOURCE_DIR}/resources/style.qss ${icons})
