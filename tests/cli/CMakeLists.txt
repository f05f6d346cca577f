# lcz_faulty is the tool with faults.c between it and these functions.
add_executable(lcz_faulty faults.c)
target_link_libraries(lcz_faulty PRIVATE lcz_tool_objects lcz_tool_launcher)
foreach(function aligned_alloc calloc close fsync lcz_compress_fd linkat main malloc openat64
        pthread_create read renameat2 write)
    target_link_options(lcz_faulty PRIVATE LINKER:--wrap=${function})
endforeach()
add_dependencies(lcz_faulty lcz_tool)

lcz_add_tool_tests(cli)
