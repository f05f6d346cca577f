# Keeps floating-point arithmetic to IEEE 754, whatever flags the caller gives. An encoder that
# rounds otherwise writes files that only its own decoder reads. Nothing here reaches a parent
# project's targets, and format/strict_float.h refuses a flag that gets past it.

# Either flag's opposite would link crtfastmath.o, which turns denormals off in every program that
# loads the library.
set(strict_link "-fno-fast-math -fno-unsafe-math-optimizations")
add_link_options("SHELL:${strict_link}")

# -Ofast is replaced, since no later flag undoes all of it: it also permits stores that race.
foreach(kind C CXX CUDA EXE_LINKER SHARED_LINKER MODULE_LINKER)
    foreach(configuration "" ${CMAKE_BUILD_TYPE} ${CMAKE_CONFIGURATION_TYPES})
        string(TOUPPER "CMAKE_${kind}_FLAGS_${configuration}" flags)
        string(REGEX REPLACE "_$" "" flags ${flags})
        string(REPLACE -Ofast -O3 ${flags} "${${flags}}")
        # A library's link has these after its own options.
        if(kind MATCHES LINKER AND "${${flags}}" MATCHES "math|fp-model")
            string(APPEND ${flags} " ${strict_link}")
        endif()
    endforeach()
endforeach()
foreach(property COMPILE_OPTIONS LINK_OPTIONS)
    get_directory_property(inherited ${property})
    string(REPLACE -Ofast -O3 inherited "${inherited}")
    set_property(DIRECTORY PROPERTY ${property} "${inherited}")
endforeach()

# These follow the caller's flags, so they win. A fused multiply-add rounds once where the format
# rounds twice, and the x87 keeps more bits than a float has. Clang warns where it is
# -fno-fast-math that ends fusing, so that is turned off on both sides of it.
set(strict_host -ffp-contract=off -fno-fast-math -ffp-contract=off)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|i.86)$")
    list(APPEND strict_host -msse2 -mfpmath=sse)
endif()
list(JOIN strict_host "," strict_behind_nvcc)
list(JOIN strict_host " " strict_host)
# All that is left of --use_fast_math after these is coarser forms of logf() and the like, which no
# kernel calls.
set(strict_device "--ftz=false --prec-div=true --prec-sqrt=true --fmad=false")
# SHELL: keeps CMake from dropping a flag that the caller has also given, earlier.
add_compile_options(
    "$<$<COMPILE_LANGUAGE:C,CXX>:SHELL:${strict_host}>"
    "$<$<COMPILE_LANGUAGE:CUDA>:SHELL:${strict_device} -Xcompiler=${strict_behind_nvcc}>")

# nvcc puts these after all others, and shows the result in no macro that a header could check.
if(LCZ_CUDA AND "$ENV{NVCC_APPEND_FLAGS}" MATCHES "-(ftz|fmad)[= ]+true|-prec-(div|sqrt)[= ]+false")
    message(FATAL_ERROR "lcz needs IEEE 754 arithmetic: take ${CMAKE_MATCH_0} out of "
                        "NVCC_APPEND_FLAGS")
endif()
