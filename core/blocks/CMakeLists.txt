opscope_library(blocks PUBLIC opscope::match)

# The library's patterns for architecture are compiled in, so that a summary needs no files.
foreach(name attention conv-bn gelu group-norm hard-swish layer-norm linear mish qdq-pair rms-norm rotary-embedding silu)
    set(file ${PROJECT_SOURCE_DIR}/resources/patterns/${name}.opq)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    file(READ ${file} text)
    string(APPEND pattern_files "{\"${name}\", R\"opq(${text})opq\"},\n")
endforeach()
file(CONFIGURE OUTPUT known_patterns.inc CONTENT "@pattern_files@" @ONLY)
target_include_directories(opscope_blocks PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
