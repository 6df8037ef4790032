set(Python_EXECUTABLE ${OPSCOPE_PYTHON})
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
    OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind 2.12 CONFIG REQUIRED)

# The package is put together here, with links where a wheel has copies.
set(package ${PROJECT_BINARY_DIR}/python/opscope)
file(GLOB modules CONFIGURE_DEPENDS opscope/*.py opscope/py.typed)
file(MAKE_DIRECTORY ${package})
foreach(original IN LISTS modules ITEMS ${PROJECT_BINARY_DIR}/bin ${PROJECT_BINARY_DIR}/share)
    cmake_path(GET original FILENAME name)
    file(CREATE_LINK ${original} ${package}/${name} SYMBOLIC)
endforeach()

file(GLOB sources CONFIGURE_DEPENDS *.cpp *.h)
nanobind_add_module(opscope_bindings NB_DOMAIN opscope NB_SUPPRESS_WARNINGS ${sources})
set_target_properties(opscope_bindings PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package}
    INSTALL_RPATH_USE_LINK_PATH ON)
target_link_libraries(opscope_bindings PRIVATE opscope::operations opscope::imports opscope::platform fmt::fmt)
target_compile_definitions(opscope_bindings PRIVATE OPSCOPE_VERSION="${PROJECT_VERSION}")
# Other packages bring their own ONNX, Protobuf and fmt, whose symbols must not meet those that are inlined here.
target_link_options(opscope_bindings PRIVATE LINKER:--exclude-libs,ALL)
opscope_configure(opscope_bindings)

nanobind_add_stub(opscope_stubs MODULE opscope._core OUTPUT ${package}/_core.pyi PYTHON_PATH ${package}/..
    INCLUDE_PRIVATE DEPENDS opscope_bindings)

add_custom_target(opscope-python)
add_dependencies(opscope-python opscope_stubs opscope)
