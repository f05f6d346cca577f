# The manual, against the build folder. tests/python/check-wheel runs it against the installed wheel.
find_program(LCZ_PYTEST NAMES pytest pytest-3)
set(environment
    PYTHONPATH=path_list_prepend:${PROJECT_BINARY_DIR}/python
    PATH=path_list_prepend:${PROJECT_BINARY_DIR}
    LCZ_BUILD=set:${PROJECT_BINARY_DIR}
    PYTEST_DISABLE_PLUGIN_AUTOLOAD=set:1)

foreach(name links pages session)
    add_test(NAME docs_${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
        COMMAND ${LCZ_PYTEST} -q -rs -p no:cacheprovider test_${name}.py)
    # pytest exits with 5 when it skips a whole file.
    set_tests_properties(docs_${name} PROPERTIES TIMEOUT 300 SKIP_RETURN_CODE 5
        ENVIRONMENT_MODIFICATION "${environment}")
    if(NOT LCZ_PYTEST)
        set_tests_properties(docs_${name} PROPERTIES DISABLED ON)
    endif()
endforeach()
