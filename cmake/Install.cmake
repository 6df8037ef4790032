include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/Opscope)
foreach(part IN LISTS OPSCOPE_CORE_PARTS)
    set_target_properties(opscope_${part} PROPERTIES EXPORT_NAME ${part})
    install(TARGETS opscope_${part} EXPORT OpscopeTargets COMPONENT Library
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/opscope)
endforeach()
install(DIRECTORY core DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/opscope COMPONENT Library FILES_MATCHING PATTERN *.h)
install(EXPORT OpscopeTargets NAMESPACE opscope:: DESTINATION ${package_dir} COMPONENT Library)
write_basic_package_version_file(OpscopeConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/OpscopeConfig.cmake cmake/LinkedLibraries.cmake ${PROJECT_BINARY_DIR}/OpscopeConfigVersion.cmake
    DESTINATION ${package_dir} COMPONENT Library)

if(NOT OPSCOPE_BUILD_APP)
    return()
endif()

# The program looks for its files from where it stands, so bin and share are not configurable.
set_target_properties(opscope opscope-layout PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS opscope opscope-layout DESTINATION bin COMPONENT Program)
install(DIRECTORY resources/samples resources/patterns resources/lessons DESTINATION share/opscope COMPONENT Program)

function(install_shared file destination name)
    install(FILES ${file} DESTINATION share/${destination} RENAME ${name} COMPONENT Program)
endfunction()
install_shared(resources/icons/opscope.svg icons/hicolor/scalable/apps opscope.svg)
install_shared(resources/desktop/opscope.desktop applications opscope.desktop)
install_shared(resources/desktop/file-types.xml mime/packages opscope.xml)
install_shared(resources/completion/opscope.bash bash-completion/completions opscope)
install_shared(resources/completion/opscope.fish fish/vendor_completions.d opscope.fish)
install_shared(resources/completion/opscope.zsh zsh/vendor-completions _opscope)
install_shared(${PROJECT_BINARY_DIR}/opscope.1 man/man1 opscope.1)
install_shared(LICENSE doc/opscope copyright)
install_shared(README.md doc/opscope README.md)
install_shared(CHANGELOG.md doc/opscope CHANGELOG.md)
install(DIRECTORY docs DESTINATION share/doc/opscope COMPONENT Program)

set(CPACK_GENERATOR DEB)
set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} Opscope Program /)
set(CPACK_PACKAGE_CONTACT "The Opscope developers")
set(CPACK_PACKAGE_DESCRIPTION "Opscope draws ONNX models, answers questions about their structure, and saves
an answer as a figure, a list of names or a model that runs.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# These are loaded at run time, so no linker knows of them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, fonts-liberation")
include(CPack)
