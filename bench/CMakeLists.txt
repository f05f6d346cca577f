add_library(bench_harness STATIC harness.c parallel.c)
target_link_libraries(bench_harness PUBLIC lcz_internals Threads::Threads)

add_executable(plain_copy plain_copy.c)
target_link_libraries(plain_copy PRIVATE bench_harness)

add_executable(tiny_parts tiny_parts.c)
target_link_libraries(tiny_parts PRIVATE lcz_internals)

add_executable(cpu_bench cpu_bench.c random_reads.c small_calls.c)
target_link_libraries(cpu_bench PRIVATE bench_harness)
find_path(LCZ_LZ4_INCLUDE lz4.h)
find_library(LCZ_LZ4_LIBRARY NAMES liblz4.a lz4)
if(LCZ_LZ4_INCLUDE AND LCZ_LZ4_LIBRARY)
    target_compile_definitions(cpu_bench PRIVATE BENCH_LZ4)
    target_include_directories(cpu_bench SYSTEM PRIVATE ${LCZ_LZ4_INCLUDE})
    target_link_libraries(cpu_bench PRIVATE ${LCZ_LZ4_LIBRARY})
endif()

if(LCZ_TESTS)
    # Only that every section runs and round-trips; the times are not looked at.
    add_test(NAME cpu_bench_runs COMMAND cpu_bench --mib=1 --repeats=1 $<TARGET_FILE:plain_copy>)
endif()

if(NOT LCZ_CUDA)
    return()
endif()

add_library(bench_device STATIC device.cu file_to_device.c host_to_host.c)
target_link_libraries(bench_device PUBLIC bench_harness CUDA::cudart_static)

add_executable(gpu_bench gpu_bench.c)
target_link_libraries(gpu_bench PRIVATE bench_device)

# Versions of nvCOMP share their symbols, so each gets a program: gpu_bench_nvcomp5, and so on.
set(LCZ_NVCOMP "" CACHE STRING "Folders of nvCOMP 5 or 6 to benchmark, each with include/ in it")
foreach(root IN LISTS LCZ_NVCOMP)
    file(GLOB library ${root}/lib*/libnvcomp.so.[0-9])
    if(NOT library MATCHES "\\.so\\.([0-9])$")
        message(FATAL_ERROR "LCZ_NVCOMP: no lib/libnvcomp.so.N or lib64/libnvcomp.so.N in ${root}")
    endif()
    set(program gpu_bench_nvcomp${CMAKE_MATCH_1})
    list(GET library 0 library)
    add_executable(${program} gpu_bench.c nvcomp_peers.cpp)
    target_compile_definitions(${program} PRIVATE BENCH_NVCOMP)
    target_include_directories(${program} SYSTEM PRIVATE ${root}/include)
    target_link_libraries(${program} PRIVATE bench_device ${library})
endforeach()
