add_library(stream_harness OBJECT harness.c)
target_link_libraries(stream_harness PRIVATE lcz_test_support lcz_internals)

function(lcz_add_stream_test name)
    lcz_add_test(stream_${name} ${ARGN} $<TARGET_OBJECTS:stream_harness>)
endfunction()

foreach(name round_trip)
    lcz_add_stream_test(${name} ${name}.c)
endforeach()
