opscope_test_program(opscope::support)
add_dependencies(install_tests opscope)
target_compile_definitions(install_tests PRIVATE
    OPSCOPE_CMAKE="${CMAKE_COMMAND}" OPSCOPE_BUILD_DIR="${PROJECT_BINARY_DIR}" OPSCOPE_COMPILER="${CMAKE_CXX_COMPILER}"
    OPSCOPE_C_COMPILER="${CMAKE_C_COMPILER}" OPSCOPE_PREFIXES="$<JOIN:${CMAKE_PREFIX_PATH},:>")
set_tests_properties(install_test PROPERTIES PROCESSORS 2 TIMEOUT 1800)

# Built here too, for the compilers' warnings and for lint.
add_executable(conv-paths ${PROJECT_SOURCE_DIR}/docs/example/conv_paths.cpp)
target_link_libraries(conv-paths PRIVATE opscope::io opscope::match)
opscope_configure(conv-paths)
