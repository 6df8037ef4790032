add_executable(opscope-bench-window window_driver.cpp)
target_link_libraries(opscope-bench-window PRIVATE opscope::window opscope::io Qt6::Test)
opscope_configure(opscope-bench-window)
opscope_precompile(opscope-bench-window widgets)

add_executable(opscope-bench main.cpp core_rows.cpp measure_rows.cpp pattern_rows.cpp process_rows.cpp
    proposal_rows.cpp block_rows.cpp layout_rows.cpp compare_rows.cpp run_rows.cpp python_rows.cpp
    shape_rows.cpp transform_rows.cpp growth_rows.cpp peer_rows.cpp child_process.cpp timing.cpp)
target_link_libraries(opscope-bench PRIVATE opscope::support opscope::jobs opscope::render opscope::transform
    opscope::measure opscope::compare opscope::onnx opscope::suggest benchmark::benchmark CLI11::CLI11)
add_dependencies(opscope-bench opscope opscope-bench-window)
opscope_configure(opscope-bench)
