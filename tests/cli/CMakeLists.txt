opscope_test_program(opscope::support Qt6::Gui)
add_dependencies(cli_tests opscope)
if(OPSCOPE_SANITIZE)
    target_compile_definitions(cli_tests PRIVATE OPSCOPE_IS_SANITIZED)
endif()

# Runs a script of the shared folder on the program and the further arguments.
function(reference_files name script)
    add_test(NAME reference_${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/with_shared ${OPSCOPE_SHARED_DIR} ${script}
        $<TARGET_FILE:opscope> ${ARGN})
    set_tests_properties(reference_${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

# The arguments after the script's name stand between the program and the cases.
function(reference_test cases script)
    reference_files(${cases} ${script} ${ARGN} ${OPSCOPE_SHARED_DIR}/cases/${cases}.jsonl)
endfunction()

foreach(cases walks expressions graphs searches library files public ppq)
    reference_test(${cases} check)
endforeach()
reference_test(traps judge traps)
reference_test(shape_traps judge traps)

set(models bert bert_ort_fused gpt2 llama_cache mixtral unet swin_t resnet_small_qdq resnet_small_functions maskrcnn)
list(TRANSFORM models REPLACE ".+" "${OPSCOPE_SHARED_DIR}/models/\\0.onnx")
reference_files(shapes judge shapes ${models})
set(models bert gpt2 llama_80)
list(TRANSFORM models REPLACE ".+" "${OPSCOPE_SHARED_DIR}/models/\\0.onnx")
reference_files(blocks judge blocks ${models})
set(models resnet_small bert llama_cache)
list(TRANSFORM models REPLACE ".+" "${OPSCOPE_SHARED_DIR}/models/\\0.onnx")
reference_files(run judge run ${models})
reference_files(diff judge diff ${models} ${OPSCOPE_SHARED_DIR}/models/gpt2.onnx)
reference_files(edit judge edit ${models} ${OPSCOPE_SHARED_DIR}/models/resnet_small_functions.onnx)
reference_files(operators judge operators ${OPSCOPE_SHARED_DIR}/public/operators.zip)
