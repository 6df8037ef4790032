# Makes the folder NAME a feature of the window: the library opscope::ui_NAME, which defines installName(Shell&).
# Further arguments are the libraries that it uses besides the shell.
function(opscope_feature name)
    opscope_library(ui_${name} FOLDER ${name} HEADERS widgets PUBLIC opscope::shell ${ARGN})
    set(features ${features} ${name} PARENT_SCOPE)
endfunction()

# The library opscope::window, which defines allFeatures().
function(opscope_gather_features)
    foreach(name IN LISTS features)
        string(SUBSTRING ${name} 0 1 initial)
        string(SUBSTRING ${name} 1 -1 rest)
        string(TOUPPER ${initial} initial)
        string(APPEND declarations "void install${initial}${rest}(Shell&);\n")
        string(APPEND functions "install${initial}${rest}, ")
    endforeach()
    file(CONFIGURE OUTPUT features/features.cpp CONTENT [[
#include "ui/shell/features.h"
namespace opscope {
${declarations}
std::vector<Feature> allFeatures() { return {${functions}}; }
}
]])
    list(TRANSFORM features PREPEND opscope::ui_)
    add_library(opscope_window STATIC ${CMAKE_CURRENT_BINARY_DIR}/features/features.cpp)
    add_library(opscope::window ALIAS opscope_window)
    target_link_libraries(opscope_window PUBLIC ${features})
    set_target_properties(opscope_window PROPERTIES AUTOMOC OFF UNITY_BUILD OFF)
endfunction()
