include(${CMAKE_CURRENT_LIST_DIR}/LinkedLibraries.cmake)

# These two are only compiled in, so the installed library does not ask for them.
find_package(nlohmann_json REQUIRED)
# conda-forge ships Boost's headers without a CMake package.
find_path(OPSCOPE_BOOST_INCLUDE_DIR boost/multiprecision/cpp_int.hpp REQUIRED)
add_library(opscope::boost INTERFACE IMPORTED)
target_include_directories(opscope::boost INTERFACE ${OPSCOPE_BOOST_INCLUDE_DIR})

if(NOT OPSCOPE_BUILD_APP)
    return()
endif()
find_package(CLI11 REQUIRED)
find_package(Qt6 6.4 REQUIRED COMPONENTS Core Gui Svg Widgets)
# Qt 6.4's moc cannot parse GCC's <concepts> as the first standard header.
file(CONFIGURE OUTPUT moc_prelude.h CONTENT "#include <cstddef>\n")
# No class here depends on the compiler's macros, which would take a run of it for each target.
set(CMAKE_AUTOMOC_COMPILER_PREDEFINES OFF)
set(CMAKE_AUTOMOC_MOC_OPTIONS --include ${PROJECT_BINARY_DIR}/moc_prelude.h)

# Linking dot's plugin spares each layout worker from loading the others, and with them Pango and the fonts.
find_package(PkgConfig REQUIRED)
pkg_check_modules(GRAPHVIZ REQUIRED IMPORTED_TARGET libgvc libcgraph)
pkg_get_variable(graphviz_libdir libgvc libdir)
find_library(OPSCOPE_DOT_PLUGIN gvplugin_dot_layout HINTS ${graphviz_libdir} PATH_SUFFIXES graphviz REQUIRED)
