set(parts base platform worker graph elements algebra onnx rules infer check io analysis query compose match explain suggest report trace measure
    transform convert edit layout blocks diagram view learn compare imports runtime run readout operations)
foreach(part IN LISTS parts)
    add_subdirectory(${part})
endforeach()
add_subdirectory(onnx_worker)
add_subdirectory(run_worker)
set(OPSCOPE_CORE_PARTS ${parts} PARENT_SCOPE)
