# The program finds its samples at ../share/opscope from itself.
file(GLOB samples CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} samples/*)
foreach(sample IN LISTS samples)
    configure_file(${sample} ${PROJECT_BINARY_DIR}/share/opscope/${sample} COPYONLY)
endforeach()
