foreach(part harness mock_gpu)
    add_library(stream_${part} OBJECT ${part}.c)
    target_link_libraries(stream_${part} PRIVATE lcz_test_support lcz_internals)
endforeach()

# The calls that the library makes to each function after WRAP go to the test's own.
function(lcz_add_stream_test name)
    cmake_parse_arguments(PARSE_ARGV 1 test "" "" WRAP)
    lcz_add_test(stream_${name} ${test_UNPARSED_ARGUMENTS} $<TARGET_OBJECTS:stream_harness>)
    list(TRANSFORM test_WRAP PREPEND LINKER:--wrap=)
    target_link_options(stream_${name} PRIVATE ${test_WRAP})
endfunction()

foreach(name base damage flips short_form)
    lcz_add_stream_test(${name} ${name}.c refusal.c)
endforeach()
foreach(name descriptors frames hints requests round_trip seekable settings)
    lcz_add_stream_test(${name} ${name}.c)
endforeach()
lcz_add_stream_test(faults faults.c WRAP pthread_create)
target_link_libraries(stream_faults PRIVATE fault_allocations fault_wrong_chunk)

lcz_add_stream_test(recovery recovery/main.c recovery/oracle.c recovery/random_damage.c
    recovery/specimen.c recovery/extremes.c recovery/repair.c recovery/bad_blocks.c
    WRAP read pread64)
target_link_libraries(stream_recovery PRIVATE fault_allocations)

lcz_add_stream_test(file_writer file_writer.c WRAP process_vm_writev)
lcz_add_stream_test(long_pipes long_pipes.c WRAP splice eventfd)

# The mock defines the GPU engine's functions, so the linker leaves the library's out.
lcz_add_stream_test(gpu_agrees gpu_agrees.c)
lcz_add_stream_test(mock_agrees gpu_agrees.c $<TARGET_OBJECTS:stream_mock_gpu>)
lcz_add_stream_test(mock_forecast forecast.c $<TARGET_OBJECTS:stream_mock_gpu>)
lcz_add_stream_test(mock_choice gpu_choice.c $<TARGET_OBJECTS:stream_mock_gpu>
    WRAP clock_gettime lcz_cpu_encode_span lcz_cpu_decode_chunk)
