opscope_test_program(opscope::support opscope::window opscope::platform Qt6::Svg)
add_dependencies(ui_tests opscope-layout)
