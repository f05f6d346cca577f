# The threaded tests under ThreadSanitizer, within an ordinary build. Only stream/ and os/ have
# threads, so only they are compiled again; the linker takes the rest from the library.
include(CheckCSourceRuns)
set(CMAKE_REQUIRED_FLAGS -fsanitize=thread)
check_c_source_runs("int main(void) { return 0; }" LCZ_THREAD_SANITIZER_RUNS)
unset(CMAKE_REQUIRED_FLAGS)
if(NOT LCZ_THREAD_SANITIZER_RUNS)
    message(WARNING "ThreadSanitizer does not run here, so the races_ tests are left out")
    return()
endif()

get_target_property(sources lcz_objects SOURCES)
list(FILTER sources INCLUDE REGEX "/(os/linux|os/posix|stream|stream/seek)/[a-z_]+\\.c$")
add_library(races_objects OBJECT ${sources} codec_accesses.c)
target_link_libraries(races_objects PUBLIC lcz_test_support lcz_internals)
target_compile_options(races_objects PUBLIC -fsanitize=thread -O1 -g1)
target_compile_definitions(races_objects INTERFACE $<$<C_COMPILER_ID:Clang>:__SANITIZE_THREAD__>)
target_link_options(races_objects INTERFACE -fsanitize=thread
    LINKER:--wrap=lcz_cpu_encode_span,--wrap=lcz_cpu_decode_chunk)

foreach(name descriptors file_writer gpu_agrees long_pipes seekable)
    lcz_add_test(races_${name} ../stream/${name}.c $<TARGET_OBJECTS:stream_harness>
        $<TARGET_OBJECTS:stream_mock_gpu>)
    target_link_libraries(races_${name} PRIVATE races_objects)
endforeach()
target_link_options(races_file_writer PRIVATE LINKER:--wrap=process_vm_writev)
target_link_options(races_long_pipes PRIVATE LINKER:--wrap=splice,--wrap=eventfd)
