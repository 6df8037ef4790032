add_subdirectory(workers)

add_executable(opscope
    main.cpp console.cpp interruption.cpp query_options.cpp self_description.cpp explain_command.cpp info_command.cpp
    match_command.cpp patterns_command.cpp render_command.cpp window_command.cpp
    transform_commands.cpp extract_command.cpp partition_command.cpp rewrite_command.cpp)
target_link_libraries(opscope PRIVATE opscope::shell opscope::transform opscope::platform CLI11::CLI11)
target_compile_definitions(opscope PRIVATE OPSCOPE_VERSION="${PROJECT_VERSION}")
add_dependencies(opscope opscope-layout)
opscope_configure(opscope)
opscope_precompile(opscope widgets)
add_custom_command(TARGET opscope POST_BUILD COMMAND opscope --man > ${PROJECT_BINARY_DIR}/opscope.1
    BYPRODUCTS ${PROJECT_BINARY_DIR}/opscope.1)
