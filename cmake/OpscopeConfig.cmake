if(NOT TARGET opscope::base)
    include(${CMAKE_CURRENT_LIST_DIR}/LinkedLibraries.cmake)
    include(${CMAKE_CURRENT_LIST_DIR}/OpscopeTargets.cmake)
endif()
