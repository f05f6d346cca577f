# Language standards, warnings and sanitizers for every target of the project.
set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CUDA_STANDARD 17)
foreach(language C CXX CUDA)
    set(CMAKE_${language}_STANDARD_REQUIRED ON)
    set(CMAKE_${language}_EXTENSIONS OFF)
endforeach()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64)

set(host_flags -Wall -Wextra -Wconversion)
set(cuda_flags --threads=0 -Xcompiler=-Wall,-Wextra)
if(LCZ_WERROR)
    list(APPEND host_flags -Werror)
    list(APPEND cuda_flags --Werror=all-warnings -Xcompiler=-Werror)
endif()
if(LCZ_SANITIZE)
    list(APPEND host_flags -fsanitize=${LCZ_SANITIZE} -fno-sanitize-recover=all
         -fno-omit-frame-pointer)
    add_compile_definitions(LCZ_SANITIZED)
    add_link_options(-fsanitize=${LCZ_SANITIZE})
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:${host_flags}>"
                    "$<$<COMPILE_LANGUAGE:CUDA>:${cuda_flags}>")

if(WIN32)
    # GCC holds formats against Microsoft's printf, though _GNU_SOURCE gives MinGW's standard one.
    # It also aligns the stack to only 16 bytes there, and would spill wider vectors as if to more.
    add_compile_options($<$<C_COMPILER_ID:GNU>:-Wno-format>
                        $<$<C_COMPILER_ID:GNU>:-Wa,-muse-unaligned-vector-move>)
    # The DLL would need one of GCC's for a few helper functions.
    add_link_options($<$<C_COMPILER_ID:GNU>:-static-libgcc>)
elseif(NOT APPLE)
    # Each shared library that a program names costs start-up time, used or not.
    add_link_options(LINKER:--as-needed)
endif()
