# The program finds these at ../share/opscope from itself.
file(GLOB bundled CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} samples/* patterns/* lessons/*/*)
foreach(file IN LISTS bundled)
    configure_file(${file} ${PROJECT_BINARY_DIR}/share/opscope/${file} COPYONLY)
endforeach()
