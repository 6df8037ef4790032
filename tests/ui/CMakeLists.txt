opscope_test_program(widgets opscope::support opscope::window opscope::platform Qt6::Svg)
add_dependencies(ui_tests opscope-layout)
