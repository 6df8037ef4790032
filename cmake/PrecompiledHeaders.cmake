# Parsing the standard library and Qt is over half of the time that a source takes to compile.
# CMAKE_DISABLE_PRECOMPILE_HEADERS=ON does without.
set(standard_headers <algorithm> <filesystem> <functional> <map> <memory> <numeric> <optional> <ranges> <set>
    <span> <stop_token> <string> <variant> <vector> <fmt/format.h> <tl/expected.hpp>)
set(widgets_headers ${standard_headers} <QAbstractItemView> <QBoxLayout> <QDialog> <QLabel> <QLineEdit> <QMenu>
    <QPainter> <QPainterPath> <QTimer> <QToolButton> <QUndoStack>)
set(widgets_libraries Qt6::Widgets)

# Code that is compiled with the widgets' headers spends its time in Qt or in the library, so it is optimized less, which
# is far quicker. No fuzzer reaches it. GCC refuses headers that were precompiled at another level.
function(opscope_set_optimization target set)
    if(set STREQUAL standard)
        return()
    elseif(OPSCOPE_SANITIZE MATCHES fuzzer)
        target_compile_options(${target} PRIVATE -O0 -fno-sanitize=fuzzer-no-link)
    else()
        target_compile_options(${target} PRIVATE $<$<AND:$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU,Clang>>:-Og>)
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
    opscope_set_optimization(opscope_${set}_headers ${set})
endforeach()

# `set` is standard or widgets.
function(opscope_precompile target set)
    target_precompile_headers(${target} REUSE_FROM opscope_${set}_headers)
    target_link_libraries(${target} PRIVATE fmt::fmt ${${set}_libraries})
    opscope_set_optimization(${target} ${set})
    # A program has to be compiled as the headers were. ccache needs the last flag to see them.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-fPIC>
        $<$<CXX_COMPILER_ID:GNU>:-Wno-error=invalid-pch -fpch-preprocess>)
endfunction()
