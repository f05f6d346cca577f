# The emulator. A target that links lcz_simt finds its stand-in for <cuda_runtime.h>.
add_library(lcz_simt STATIC fiber.cpp runtime.cpp scheduler.cpp)
target_include_directories(lcz_simt BEFORE PUBLIC include ${PROJECT_SOURCE_DIR})
target_compile_options(lcz_simt PUBLIC
    "$<$<COMPILE_LANGUAGE:CXX>:-fno-strict-aliasing;-Wno-unknown-pragmas>")
target_link_libraries(lcz_simt PUBLIC Threads::Threads)

lcz_add_test(simt_emulator emulator_test.cpp)
target_link_libraries(simt_emulator PRIVATE lcz_simt)

# The library's CUDA code in the emulator. Linked before liblcz, it takes the place of that one's
# GPU engine, so the whole API runs on an emulated device.
file(GLOB_RECURSE cuda_sources CONFIGURE_DEPENDS
    ${PROJECT_SOURCE_DIR}/codec/cuda/*.cu ${PROJECT_SOURCE_DIR}/stream/device/*.cu)
set_source_files_properties(${cuda_sources} PROPERTIES LANGUAGE CXX)
add_library(lcz_emulated OBJECT ${cuda_sources})
target_link_libraries(lcz_emulated PUBLIC lcz_simt lcz_xxhash)
target_include_directories(lcz_emulated PRIVATE ${PROJECT_SOURCE_DIR}/include)
set_target_properties(lcz_simt lcz_emulated PROPERTIES POSITION_INDEPENDENT_CODE ON) # for Python
# Kernels unroll and inline so much that -O3 costs more time to build than it saves in a test.
target_compile_options(lcz_emulated PRIVATE -O1)

# lcz_add_emulated_test(NAME SOURCE) builds a CUDA test as host C++. It runs once like a Hopper
# GPU, and once with warps of 64, shuffled threads and the shared memory of sm_75. Call it from a
# folder that does not also give SOURCE to nvcc: a source's language is set for a whole folder.
function(lcz_add_emulated_test name source)
    set_source_files_properties(${source} PROPERTIES LANGUAGE CXX)
    lcz_add_test(${name} ${source})
    target_link_libraries(${name} PRIVATE lcz_emulated)
    target_compile_options(${name} PRIVATE -Og)
    add_test(NAME ${name}_warp64 COMMAND ${name})
    set_tests_properties(${name}_warp64 PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600
        ENVIRONMENT "SIMT_WARP_SIZE=64;SIMT_ORDER=7;SIMT_SHARED_BYTES=65536")
endfunction()

file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/gpu/*.cu)
foreach(source IN LISTS sources)
    get_filename_component(name ${source} NAME_WE)
    lcz_add_emulated_test(simt_${name} ${source})
endforeach()
target_link_libraries(simt_page_damage PRIVATE lcz_codec_support)
target_link_libraries(simt_engines PRIVATE lcz_codec_support)
target_link_libraries(simt_pages PRIVATE lcz_codec_support)
target_link_libraries(simt_stages PRIVATE lcz_stage_cases)
set_tests_properties(simt_base simt_base_warp64 simt_vectors simt_vectors_warp64 PROPERTIES
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
