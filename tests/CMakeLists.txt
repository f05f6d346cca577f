# lcz_add_test(NAME SOURCE...) builds the program NAME against the library's internals and runs it
# as a test. Exit status 77 means skipped.
function(lcz_add_test name)
    add_executable(${name} ${ARGN})
    target_link_libraries(${name} PRIVATE lcz_test_support lcz_internals)
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
endfunction()

add_subdirectory(support)
add_subdirectory(format)
add_subdirectory(codec)
add_subdirectory(fallback)
add_subdirectory(stream)
add_subdirectory(simt)
add_subdirectory(gpu)
if(LCZ_TOOLS)
    add_subdirectory(cli)
endif()
