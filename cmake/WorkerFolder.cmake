# Tells the programs that link opscope::worker one more folder to look for workers in. An installed package may have
# been moved, so the folder cannot be compiled into its libraries: its OpscopeConfig.cmake calls this too.
function(opscope_set_worker_folder worker_library folder)
    if(NOT TARGET opscope_worker_folder)
        set(source ${CMAKE_CURRENT_BINARY_DIR}/opscope_worker_folder$<CONFIG>.cpp)
        file(GENERATE OUTPUT ${source}
            CONTENT "extern \"C\" const char* opscopeWorkerFolder() {\n    return R\"path(${folder})path\";\n}\n")
        add_library(opscope_worker_folder STATIC EXCLUDE_FROM_ALL ${source})
        set_target_properties(opscope_worker_folder PROPERTIES POSITION_INDEPENDENT_CODE ON UNITY_BUILD OFF AUTOMOC OFF)
    endif()
    set_property(TARGET ${worker_library} APPEND PROPERTY INTERFACE_LINK_LIBRARIES
        $<BUILD_INTERFACE:opscope_worker_folder>)
endfunction()
