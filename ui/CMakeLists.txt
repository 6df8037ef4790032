set(CMAKE_AUTOMOC ON)
include(${PROJECT_SOURCE_DIR}/cmake/Features.cmake)

foreach(part jobs render figures widgets document workspace shell)
    add_subdirectory(${part})
endforeach()

# In the order in which they install themselves, which is that of their panels and commands.
opscope_feature(files)
opscope_feature(canvas)
opscope_feature(retouch)
opscope_feature(export opscope::figures opscope::ui_retouch)
opscope_feature(showcase)
opscope_feature(query opscope::ui_files opscope::ui_showcase)
opscope_feature(feeds)
opscope_feature(library opscope::ui_showcase)
opscope_feature(outline)
opscope_feature(transform opscope::ui_files opscope::ui_query opscope::ui_run)
opscope_feature(inspector opscope::measure)
opscope_feature(learn opscope::ui_files opscope::ui_query)
opscope_feature(results opscope::ui_export)
opscope_feature(pointing opscope::ui_query opscope::ui_results)
opscope_feature(run opscope::ui_canvas opscope::ui_export opscope::ui_inspector)
opscope_feature(compare opscope::ui_run)
opscope_feature(editing opscope::ui_compare opscope::ui_transform)
opscope_feature(recovery opscope::ui_transform)
opscope_feature(views opscope::ui_export opscope::ui_files opscope::ui_inspector)
opscope_feature(tour opscope::ui_learn opscope::ui_views)
opscope_feature(help opscope::ui_files Qt6::Svg)

# Help shows the manual from within the program. The paths stay as they are, so the pages' links hold.
file(GLOB manual CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md
    ${PROJECT_SOURCE_DIR}/docs/*.md ${PROJECT_SOURCE_DIR}/docs/images/*.png ${PROJECT_SOURCE_DIR}/docs/images/*.svg)
qt_add_resources(opscope_ui_help manual PREFIX /manual BASE ${PROJECT_SOURCE_DIR} FILES ${manual})

opscope_gather_features()
