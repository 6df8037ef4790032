opscope_tests(standard Qt6::Gui)
if(OPSCOPE_SANITIZE)
    target_compile_definitions(limits_test PRIVATE OPSCOPE_IS_SANITIZED)
endif()

find_program(OPSCOPE_PYTHON python3)
if(EXISTS ${OPSCOPE_SHARED_DIR}/check AND OPSCOPE_PYTHON)
    foreach(cases walks expressions graphs searches library files public)
        add_test(NAME reference_${cases}
            COMMAND ${OPSCOPE_PYTHON} ${OPSCOPE_SHARED_DIR}/check $<TARGET_FILE:opscope> ${OPSCOPE_SHARED_DIR}/cases/${cases}.jsonl)
    endforeach()
endif()
