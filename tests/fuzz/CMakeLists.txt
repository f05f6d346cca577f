# The fuzz targets. With LCZ_FUZZ they are libFuzzer programs, and their tests are short runs from a
# fixed seed. Without it they get replay.c, and their tests are mutants of the test vectors.
add_library(lcz_fuzz_support OBJECT files.c sample.c ../codec/spans.c)
target_link_libraries(lcz_fuzz_support PUBLIC lcz_test_support lcz_internals)
set(vector_folder ${PROJECT_SOURCE_DIR}/spec/vectors)
target_compile_definitions(lcz_fuzz_support PRIVATE
    LCZ_VECTOR_BASE="${vector_folder}/base/base.bin")
if(LCZ_FUZZ)
    target_compile_definitions(lcz_fuzz_support PUBLIC LCZ_FUZZING)
    target_link_options(lcz_fuzz_support PUBLIC -fsanitize=fuzzer)
    # Less than -fsanitize=fuzzer-no-link: tracing comparisons would slow the stages manyfold, and
    # tracing the stack's depth would take each of the emulator's fibers for a discovery.
    foreach(library lcz_objects lcz_tar_objects lcz_emulated)
        if(TARGET ${library})
            target_compile_options(${library} PRIVATE
                -fsanitize-coverage=inline-8bit-counters,pc-table)
        endif()
    endforeach()
    file(GLOB_RECURSE parsers ${PROJECT_SOURCE_DIR}/stream/*.c)
    set_property(SOURCE ${parsers} TARGET_DIRECTORY lcz_objects
        APPEND PROPERTY COMPILE_OPTIONS -fsanitize-coverage=trace-cmp)
else()
    target_sources(lcz_fuzz_support PRIVATE replay.c)
endif()

file(GLOB_RECURSE vectors CONFIGURE_DEPENDS ${vector_folder}/*.lcz)

# `runs` counts libFuzzer's executions, and `mutants` those of each vector without it.
function(lcz_add_fuzz_target name runs mutants)
    add_executable(fuzz_${name} ${ARGN})
    target_link_libraries(fuzz_${name} PRIVATE lcz_fuzz_support)
    if(LCZ_FUZZ)
        # libFuzzer adds its findings to the first folder, which starts empty.
        add_test(NAME fuzz_${name} COMMAND sh -c [[rm -rf "$1" && mkdir "$1" && exec "$0" "$@"]]
            $<TARGET_FILE:fuzz_${name}> found_${name} ${vector_folder} -seed=1 -runs=${runs}
            -timeout=60 -verbosity=0)
    else()
        add_test(NAME fuzz_${name} COMMAND fuzz_${name} -mutants=${mutants} ${vectors})
    endif()
    set_tests_properties(fuzz_${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
endfunction()

lcz_add_fuzz_target(frames 4000 10 frames.c)
lcz_add_fuzz_target(seekable 4000 10 seekable.c)
lcz_add_fuzz_target(recover 2000 5 recover.c)
lcz_add_fuzz_target(payload 4000 10 payload.c)
lcz_add_fuzz_target(round_trip 800 1 round_trip.c)
if(LCZ_ARCHIVES)
    lcz_add_fuzz_target(members 4000 10 members.c)
    target_link_libraries(fuzz_members PRIVATE lcz_tar_static)
endif()
if(LCZ_CUDA)
    lcz_add_fuzz_target(gpu 0 10 kernels.cu)
    set_tests_properties(fuzz_gpu PROPERTIES LABELS gpu)
endif()
add_subdirectory(emulated)
