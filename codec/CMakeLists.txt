target_sources(lcz_objects PRIVATE
    levels.c base/cpu.c cpu/describe.c cpu/engine.c zstd/divide.c zstd/fallback.c zstd/probe.c)

# The stages reuse their buffers for elements of every width, and compare floats in vector loops.
set(portable -fno-strict-aliasing -fno-trapping-math -Wno-psabi)
set_source_files_properties(base/cpu.c TARGET_DIRECTORY lcz_objects
    PROPERTIES COMPILE_OPTIONS "${portable}")
set(avx2 ${portable} -mavx2 -mbmi -mbmi2 -mlzcnt -mpopcnt)
set(avx512 ${avx2} -mavx512f -mavx512bw -mavx512dq -mavx512vl -mavx512cd -mavx512vbmi
    -mavx512vbmi2)
# Every aarch64 processor has NEON, so a macro tells this back end from the portable one.
set(neon ${portable} -DLCZ_NEON)

# The compiler is asked, as each system has its own names for a processor.
include(CheckSymbolExists)
check_symbol_exists(__x86_64__ "" LCZ_FOR_X86_64)
check_symbol_exists(__aarch64__ "" LCZ_FOR_AARCH64)
set(isas portable)
if(LCZ_FOR_X86_64)
    list(APPEND isas avx2 avx512)
elseif(LCZ_FOR_AARCH64)
    list(APPEND isas neon)
    # Only tests choose it there, so it may as well be small and quick to build.
    list(APPEND portable -O1)
endif()
set(LCZ_ISAS ${isas} PARENT_SCOPE)
foreach(isa IN LISTS isas)
    set(LCZ_FLAGS_${isa} ${${isa}} PARENT_SCOPE)
    file(GLOB_RECURSE backend cpu/backend_${isa}.c)
    target_sources(lcz_objects PRIVATE ${backend})
    set_source_files_properties(${backend} TARGET_DIRECTORY lcz_objects
        PROPERTIES COMPILE_OPTIONS "${${isa}}")
endforeach()

add_subdirectory(cuda)
