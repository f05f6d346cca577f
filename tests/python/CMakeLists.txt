# The package and the filter as they lie in the build folder. check-wheel tests them installed.
find_program(LCZ_PYTEST NAMES pytest pytest-3)
set(environment
    PYTHONPATH=path_list_prepend:${PROJECT_BINARY_DIR}/python
    PATH=path_list_prepend:${PROJECT_BINARY_DIR}
    HDF5_PLUGIN_PATH=set:${PROJECT_BINARY_DIR}/hdf5
    PYTEST_DISABLE_PLUGIN_AUTOLOAD=set:1)

file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
foreach(script IN LISTS scripts)
    string(REGEX REPLACE "^test_(.*)\\.py$" "python_\\1" name ${script})
    add_test(NAME ${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
        COMMAND ${LCZ_PYTEST} -q -rs -p no:cacheprovider ${script})
    # The summary starts with the skips only when no test passed or failed.
    set_tests_properties(${name} PROPERTIES TIMEOUT 300 ENVIRONMENT_MODIFICATION "${environment}"
        SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped in ")
    if(NOT LCZ_PYTEST)
        set_tests_properties(${name} PROPERTIES DISABLED ON)
    endif()
endforeach()
