# Parsing the standard library and Qt is over half of the time that a source takes to compile.
# CMAKE_DISABLE_PRECOMPILE_HEADERS=ON does without.
set(standard_headers <algorithm> <filesystem> <functional> <map> <memory> <numeric> <optional> <ranges> <set>
    <span> <stop_token> <string> <variant> <vector> <fmt/format.h> <tl/expected.hpp>)
set(widgets_headers ${standard_headers} <QAbstractItemView> <QBoxLayout> <QDialog> <QLabel> <QLineEdit> <QMenu>
    <QPainter> <QPainterPath> <QTimer> <QToolButton> <QUndoStack>)
set(widgets_libraries Qt6::Widgets)

# Instrumented code is slow to optimize, and the window spends its time in Qt anyway. No fuzzer reaches it.
function(opscope_hurry_if_sanitized target set)
    if(OPSCOPE_SANITIZE MATCHES fuzzer AND NOT set STREQUAL standard)
        target_compile_options(${target} PRIVATE -O0 -fno-sanitize=fuzzer-no-link)
    endif()
endfunction()

file(CONFIGURE OUTPUT empty.cpp CONTENT "")
set(header_sets standard)
if(OPSCOPE_BUILD_APP)
    list(APPEND header_sets widgets)
endif()
foreach(set IN LISTS header_sets)
    add_library(opscope_${set}_headers OBJECT EXCLUDE_FROM_ALL ${PROJECT_BINARY_DIR}/empty.cpp)
    target_link_libraries(opscope_${set}_headers PRIVATE tl::expected fmt::fmt Threads::Threads ${${set}_libraries})
    target_precompile_headers(opscope_${set}_headers PRIVATE ${${set}_headers})
    opscope_configure(opscope_${set}_headers)
    opscope_hurry_if_sanitized(opscope_${set}_headers ${set})
endforeach()

# `set` is standard or widgets.
function(opscope_precompile target set)
    target_precompile_headers(${target} REUSE_FROM opscope_${set}_headers)
    target_link_libraries(${target} PRIVATE ${${set}_libraries})
    opscope_hurry_if_sanitized(${target} ${set})
    # A program has to be compiled as the headers were. ccache needs the last flag to see them.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-fPIC>
        $<$<CXX_COMPILER_ID:GNU>:-Wno-error=invalid-pch -fpch-preprocess>)
endfunction()
