opscope_library(figures PUBLIC opscope::render opscope::view)

file(GLOB browser_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/browser/*)
qt_add_resources(opscope_figures browser PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${browser_files})
