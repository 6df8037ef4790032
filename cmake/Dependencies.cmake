find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(fmt REQUIRED)
find_package(tl-expected REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(CLI11 REQUIRED)
find_package(Qt6 6.4 REQUIRED COMPONENTS Core Gui Svg Widgets)

# Only Boost's headers are used, and conda-forge ships them without a CMake package.
find_path(OPSCOPE_BOOST_INCLUDE_DIR boost/multiprecision/cpp_int.hpp REQUIRED)
add_library(opscope::boost INTERFACE IMPORTED)
target_include_directories(opscope::boost INTERFACE ${OPSCOPE_BOOST_INCLUDE_DIR})

# Current Protobuf and RE2 describe their need for Abseil in CMake packages, which Debian 12 lacks.
find_package(Protobuf CONFIG QUIET)
if(NOT Protobuf_FOUND)
    find_package(Protobuf MODULE REQUIRED)
endif()
find_package(re2 CONFIG QUIET)
if(NOT re2_FOUND)
    pkg_check_modules(RE2 REQUIRED IMPORTED_TARGET re2)
    add_library(re2::re2 ALIAS PkgConfig::RE2)
endif()

find_package(ONNX REQUIRED)
add_library(opscope::onnx INTERFACE IMPORTED)
if(TARGET ONNX::onnx)
    target_link_libraries(opscope::onnx INTERFACE ONNX::onnx ONNX::onnx_proto protobuf::libprotobuf)
else()
    target_link_libraries(opscope::onnx INTERFACE onnx onnx_proto protobuf::libprotobuf)
endif()

# Linking dot's plugin spares each layout worker from loading the others, and with them Pango and the fonts.
pkg_check_modules(GRAPHVIZ REQUIRED IMPORTED_TARGET libgvc libcgraph)
pkg_get_variable(graphviz_libdir libgvc libdir)
find_library(OPSCOPE_DOT_PLUGIN gvplugin_dot_layout HINTS ${graphviz_libdir} PATH_SUFFIXES graphviz REQUIRED)
