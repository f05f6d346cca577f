# lcz_add_fault(NAME FUNCTION...) makes NAME.c the library fault_NAME. A program that links it sends
# its calls of these functions there.
function(lcz_add_fault name)
    add_library(fault_${name} OBJECT ${name}.c)
    target_link_libraries(fault_${name} PRIVATE lcz_test_support lcz_internals)
    list(TRANSFORM ARGN PREPEND LINKER:--wrap=)
    target_link_options(fault_${name} INTERFACE ${ARGN})
endfunction()

lcz_add_fault(allocations aligned_alloc calloc fopencookie malloc realloc reallocarray strdup
    strndup ZSTD_compressCCtx ZSTD_createCCtx ZSTD_createDCtx)
lcz_add_fault(wrong_chunk lcz_cpu_encode_span)

foreach(name forks hard_values large_sizes limits small_stack)
    lcz_add_test(faults_${name} ${name}.c $<TARGET_OBJECTS:stream_harness>)
endforeach()
target_sources(faults_forks PRIVATE $<TARGET_OBJECTS:stream_mock_gpu>)
target_link_libraries(faults_limits PRIVATE fault_allocations)
target_link_options(faults_limits PRIVATE LINKER:--wrap=sched_getaffinity)
# A sanitizer's own memory and stack pass any cap, and ThreadSanitizer bars threads from a forked
# child.
if(LCZ_SANITIZE)
    set_tests_properties(faults_forks faults_large_sizes faults_limits faults_small_stack
        PROPERTIES DISABLED ON)
else()
    include(Races.cmake)
endif()

if(NOT LCZ_TOOLS)
    return()
endif()

# lcz_faulty is the tool, with the archive modes built in, the mock for a GPU, and calls that fail.
lcz_add_fault(faulty_tool close fsync lcz_compress_fd linkat main openat64 pread64 pthread_create
    pwrite64 renameat2 splice write)
add_executable(lcz_faulty $<TARGET_OBJECTS:stream_mock_gpu>)
target_link_libraries(lcz_faulty PRIVATE fault_faulty_tool fault_allocations fault_wrong_chunk
    lcz_tool_objects $<IF:$<BOOL:${LCZ_ARCHIVES}>,lcz_archive_modes,lcz_tool_launcher>)
add_dependencies(lcz_faulty lcz_tool)
if(LCZ_ARCHIVES)
    target_compile_definitions(fault_faulty_tool PRIVATE LCZ_HAVE_ARCHIVES)
    target_link_options(lcz_faulty PRIVATE LINKER:--wrap=archive_write_header)
endif()
if(LCZ_ARCHIVES AND NOT LCZ_SANITIZE)
    lcz_add_tool_tests(faults)
endif()
