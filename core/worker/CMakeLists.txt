opscope_library(worker PUBLIC opscope::platform)
target_compile_definitions(opscope_worker PRIVATE OPSCOPE_VERSION="${PROJECT_VERSION}")

include(${PROJECT_SOURCE_DIR}/cmake/WorkerFolder.cmake)
if(PROJECT_IS_TOP_LEVEL)
    # The project's own programs stand beside the workers, and a package must not know where it was built.
    opscope_set_worker_folder(opscope_worker "")
else()
    opscope_set_worker_folder(opscope_worker $<TARGET_FILE_DIR:opscope-onnx>)
endif()
