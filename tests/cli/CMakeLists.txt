opscope_test_program(opscope::support Qt6::Gui)
add_dependencies(cli_tests opscope)
if(OPSCOPE_SANITIZE)
    target_compile_definitions(cli_tests PRIVATE OPSCOPE_IS_SANITIZED)
endif()

# The arguments after the name of the shared folder's script stand between the program and the cases.
function(reference_test cases script)
    add_test(NAME reference_${cases} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/with_shared ${OPSCOPE_SHARED_DIR} ${script}
        $<TARGET_FILE:opscope> ${ARGN} ${OPSCOPE_SHARED_DIR}/cases/${cases}.jsonl)
    set_tests_properties(reference_${cases} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

foreach(cases walks expressions graphs searches library files public)
    reference_test(${cases} check)
endforeach()
reference_test(traps judge traps)
