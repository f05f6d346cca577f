# lcz_faulty is the tool with faults.c between it and these functions.
add_executable(lcz_faulty faults.c)
target_link_libraries(lcz_faulty PRIVATE lcz_tool_objects)
foreach(function aligned_alloc calloc close fsync lcz_compress_fd linkat malloc openat64
        pthread_create read renameat2 write)
    target_link_options(lcz_faulty PRIVATE LINKER:--wrap=${function})
endforeach()
add_dependencies(lcz_faulty lcz_tool)

find_program(LCZ_PYTEST NAMES pytest pytest-3)
if(NOT LCZ_PYTEST)
    message(WARNING "pytest was not found, so the tests of the tools are disabled")
endif()

file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
foreach(script IN LISTS scripts)
    string(REGEX REPLACE "^test_(.*)\\.py$" "cli_\\1" name ${script})
    add_test(NAME ${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
        COMMAND ${LCZ_PYTEST} -q -rs -p no:cacheprovider ${script})
    set_tests_properties(${name} PROPERTIES TIMEOUT 300 ENVIRONMENT
        "LCZ_BUILD=${PROJECT_BINARY_DIR};PYTEST_DISABLE_PLUGIN_AUTOLOAD=1")
    if(NOT LCZ_PYTEST)
        set_tests_properties(${name} PROPERTIES DISABLED ON)
    endif()
endforeach()
