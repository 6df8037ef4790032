# These stand apart, so that the thread sanitizer's build is small.
opscope_test_program(opscope::jobs opscope::worker)

add_executable(obedient-worker obedient_worker.cpp)
target_link_libraries(obedient-worker PRIVATE opscope::worker)
opscope_configure(obedient-worker)
opscope_precompile(obedient-worker standard)
add_dependencies(threads_tests obedient-worker)
