add_subdirectory(workers)
if(OPSCOPE_PYTHON)
    add_subdirectory(python EXCLUDE_FROM_ALL)
endif()

file(GLOB command_line CONFIGURE_DEPENDS cli/*.cpp console/*.cpp options/*.cpp)
add_executable(opscope main.cpp ${command_line})
target_link_libraries(opscope PRIVATE opscope::window opscope::operations opscope::platform opscope::readout CLI11::CLI11)
target_compile_definitions(opscope PRIVATE OPSCOPE_VERSION="${PROJECT_VERSION}")
add_dependencies(opscope opscope-layout)
opscope_configure(opscope)
opscope_precompile(opscope widgets)
add_custom_command(TARGET opscope POST_BUILD COMMAND opscope --man > ${PROJECT_BINARY_DIR}/opscope.1
    BYPRODUCTS ${PROJECT_BINARY_DIR}/opscope.1)
