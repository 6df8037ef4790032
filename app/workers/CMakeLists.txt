add_executable(opscope-layout layout_worker.cpp)
target_link_libraries(opscope-layout PRIVATE opscope::layout opscope::worker PkgConfig::GRAPHVIZ ${OPSCOPE_DOT_PLUGIN})
opscope_configure(opscope-layout)
