opscope_test_program(opscope::support opscope::operations opscope::imports opscope::onnx rapidcheck)
add_dependencies(transform_tests opscope)

file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script IN LISTS scripts)
    string(REGEX REPLACE ".*/test_(.*)\\.py" "\\1" name ${script})
    add_test(NAME runtime_${name}
        COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/in_runtime ${script})
    set_tests_properties(runtime_${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 1200
        ENVIRONMENT "OPSCOPE_PROGRAM=$<TARGET_FILE:opscope>;OPSCOPE_SHARED_DIR=${OPSCOPE_SHARED_DIR}")
endforeach()
# The longest start first, so that no core waits for them at the end.
set_tests_properties(runtime_every_model runtime_ready_rules PROPERTIES COST 100)
