find_package(Qt6 REQUIRED COMPONENTS Test)
find_package(rapidcheck REQUIRED)
find_package(benchmark REQUIRED)
set(CMAKE_AUTOMOC ON)

set(OPSCOPE_SHARED_DIR ${PROJECT_SOURCE_DIR}/../shared CACHE PATH "Further models and reference cases, used if present")

# The test program made of NAME.cpp. Libraries follow the set of precompiled headers.
function(opscope_test name headers)
    add_executable(${name} ${name}.cpp)
    target_link_libraries(${name} PRIVATE Qt6::Test ${ARGN})
    opscope_configure(${name})
    opscope_precompile(${name} ${headers})
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES TIMEOUT 900 ENVIRONMENT QT_QPA_PLATFORM=offscreen)
endfunction()

# One for each *_test.cpp in the current folder, with the program and the tests' helpers at hand.
function(opscope_tests headers)
    file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
    foreach(source IN LISTS sources)
        cmake_path(GET source STEM name)
        opscope_test(${name} ${headers} opscope::support ${ARGN})
        add_dependencies(${name} opscope)
    endforeach()
endfunction()

foreach(folder support core threads ui cli transform fuzz install bench)
    add_subdirectory(${folder})
endforeach()
