# It stands alone, so that the thread sanitizer's build is small.
opscope_test(job_runner_test standard opscope::jobs)

add_executable(obedient-worker obedient_worker.cpp)
target_link_libraries(obedient-worker PRIVATE opscope::worker)
opscope_configure(obedient-worker)
opscope_precompile(obedient-worker standard)
opscope_test(worker_pool_test standard opscope::worker)
add_dependencies(worker_pool_test obedient-worker)
