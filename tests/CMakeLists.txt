find_package(Qt6 REQUIRED COMPONENTS Test)
find_package(rapidcheck REQUIRED)
find_package(benchmark REQUIRED)
set(CMAKE_AUTOMOC ON)

set(OPSCOPE_SHARED_DIR ${PROJECT_SOURCE_DIR}/../shared CACHE PATH "Further models and reference cases, used if present")

# The program FOLDER_tests, with a test for each *_test.cpp in the current folder. Libraries follow the set of
# precompiled headers.
function(opscope_test_program headers)
    cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
    set(program ${folder}_tests)
    opscope_find_sources(${program} *_test.cpp)
    add_executable(${program} ${sources})
    target_link_libraries(${program} PRIVATE opscope::test_runner ${ARGN})
    opscope_configure(${program})
    opscope_precompile(${program} ${headers})
    foreach(source IN LISTS sources)
        cmake_path(GET source STEM name)
        add_test(NAME ${name} COMMAND ${program} ${name})
        set_tests_properties(${name} PROPERTIES TIMEOUT 900 ENVIRONMENT QT_QPA_PLATFORM=offscreen)
    endforeach()
endfunction()

add_subdirectory(bench EXCLUDE_FROM_ALL)
opscope_optimize_less(-Og)
foreach(folder runner support core threads ui cli transform fuzz install)
    add_subdirectory(${folder})
endforeach()
