# Sets LCZ_SYSTEM to the implementation of os/ that is built: linux, posix or windows.
option(LCZ_POSIX_ONLY "On Linux, use only the calls that macOS and the BSDs get" OFF)

if(WIN32)
    set(LCZ_SYSTEM windows)
elseif(CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT LCZ_POSIX_ONLY)
    set(LCZ_SYSTEM linux)
else()
    set(LCZ_SYSTEM posix)
endif()
