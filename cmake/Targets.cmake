function(opscope_configure target)
    target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
    target_compile_features(${target} PUBLIC cxx_std_20)
    if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
        target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wno-missing-field-initializers)
    endif()
    # In a unity build GCC takes each source for a header.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
    if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
        # GCC 12 misjudges the inlined code of std::string and std::variant (GCC bug 105329 is one case).
        # The newer compiler of the conda stack keeps these warnings.
        target_compile_options(${target} PRIVATE
            -Wno-restrict -Wno-array-bounds -Wno-stringop-overread -Wno-maybe-uninitialized)
    endif()
    set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${OPSCOPE_WARNINGS_AS_ERRORS}
        UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
endfunction()

# Sets `sources` to the files of a target that fit the patterns. moc looks for new files only after a CMake file has
# changed, so their list is made one.
function(opscope_find_sources target)
    file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
    file(CONFIGURE OUTPUT ${target}_sources.cmake CONTENT "# @sources@\n" @ONLY)
    include(${CMAKE_CURRENT_BINARY_DIR}/${target}_sources.cmake)
    set(sources ${sources} PARENT_SCOPE)
endfunction()

# The library opscope::NAME, made of the sources in FOLDER or else the current one. HEADERS names a precompiled set.
function(opscope_library name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "FOLDER;HEADERS" "PUBLIC;PRIVATE")
    cmake_path(APPEND CMAKE_CURRENT_SOURCE_DIR ${arg_FOLDER} OUTPUT_VARIABLE folder)
    opscope_find_sources(${name} ${folder}/*.cpp ${folder}/*.h)
    add_library(opscope_${name} STATIC ${sources})
    add_library(opscope::${name} ALIAS opscope_${name})
    if(CMAKE_AUTOMOC AND CMAKE_VERSION VERSION_LESS 3.27)
        # Unless it is named, an older CMake leaves moc's code out of the unit.
        set(moc_code ${CMAKE_CURRENT_BINARY_DIR}/opscope_${name}_autogen/mocs_compilation.cpp)
        set_source_files_properties(${moc_code} PROPERTIES GENERATED ON SKIP_AUTOGEN ON)
        target_sources(opscope_${name} PRIVATE ${moc_code})
    endif()
    target_link_libraries(opscope_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
    opscope_configure(opscope_${name})
    if(NOT arg_HEADERS)
        set(arg_HEADERS standard)
    endif()
    opscope_precompile(opscope_${name} ${arg_HEADERS})
endfunction()
