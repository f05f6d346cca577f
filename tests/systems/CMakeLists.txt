# The target lcz_posix puts lcz and lcz_faulty in posix/, with the POSIX implementation of os/, for
# check-posix. Unlike the build against musl they have the archive modes, as libarchive is at hand
# only for this C library.
if(NOT LCZ_TOOLS OR NOT LCZ_ARCHIVES)
    return()
endif()

# With these definitions the linker leaves the library's out.
lcz_os_sources(posix of_library of_tools)
add_library(lcz_posix_objects OBJECT EXCLUDE_FROM_ALL ${of_library} ${of_tools})
target_include_directories(lcz_posix_objects PRIVATE ${PROJECT_SOURCE_DIR})

function(lcz_add_posix_tool target name folder)
    add_executable(${target} EXCLUDE_FROM_ALL ${ARGN}
        "$<FILTER:$<TARGET_OBJECTS:lcz_tool_objects>,EXCLUDE,/os/(linux|posix)/[a-z_]+\\.c\\.o$>")
    target_link_libraries(${target} PRIVATE lcz_posix_objects lcz_archive_modes lcz_internals)
    set_target_properties(${target} PROPERTIES
        OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/posix/${folder})
endfunction()

lcz_add_posix_tool(lcz_posix lcz "")
foreach(alias unlcz lczcat lcz-archive)
    add_custom_command(TARGET lcz_posix POST_BUILD
        COMMAND ${CMAKE_COMMAND} -E create_symlink lcz $<TARGET_FILE_DIR:lcz_posix>/${alias})
endforeach()

lcz_add_posix_tool(lcz_posix_faulty lcz_faulty tests/faults $<TARGET_OBJECTS:stream_mock_gpu>)
target_link_libraries(lcz_posix_faulty PRIVATE fault_faulty_tool fault_allocations fault_wrong_chunk)
target_link_options(lcz_posix_faulty PRIVATE LINKER:--wrap=archive_write_header)
add_dependencies(lcz_posix lcz_posix_faulty)
