cmake_minimum_required(VERSION 3.24)
project(Opscope VERSION 0.1.0 DESCRIPTION "An explorer for ONNX graphs" LANGUAGES C CXX)

option(OPSCOPE_BUILD_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(OPSCOPE_WARNINGS_AS_ERRORS "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# -O3 makes nothing here measurably faster, and the first ./run slower.
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)
include(cmake/PrecompiledHeaders.cmake)

add_subdirectory(core)
add_subdirectory(resources)
add_subdirectory(ui)
add_subdirectory(app)

if(OPSCOPE_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
