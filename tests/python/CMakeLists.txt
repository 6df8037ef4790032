file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
set(environment PYTHONPATH=${PROJECT_BINARY_DIR}/python OPSCOPE_SHARED_DIR=${OPSCOPE_SHARED_DIR}
    OPSCOPE_BUILD_DIR=${PROJECT_BINARY_DIR} OPSCOPE_BUILD_PYTHON=${OPSCOPE_PYTHON} QT_QPA_PLATFORM=offscreen)
foreach(script IN LISTS scripts)
    string(REGEX REPLACE ".*/test_(.*)\\.py" "\\1" name ${script})
    add_test(NAME python_${name} COMMAND ${PROJECT_SOURCE_DIR}/tests/transform/in_runtime ${script})
    set_tests_properties(python_${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 1800 ENVIRONMENT "${environment}")
endforeach()
set_tests_properties(python_installing PROPERTIES COST 100)
