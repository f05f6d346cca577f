# The Python package: its modules and a private copy of the library. The target lcz_python puts them
# in python/lcz of the build folder, and the component "python" installs them.
cmake_minimum_required(VERSION 3.22)

# pip may start here. The project's root then adds this folder in the usual way.
if(NOT DEFINED PROJECT_NAME)
    project(lcz_python LANGUAGES C CXX)
    if(NOT EXISTS ${PROJECT_SOURCE_DIR}/../../include/lcz/lcz.h)
        message(FATAL_ERROR "The library's sources are missing: build from the repository's root")
    endif()
    add_subdirectory(../.. lcz)
    return()
endif()

set(LCZ_PYTHON_LIBRARY "" CACHE FILEPATH "python/lcz/liblcz.so of a finished build, to package")
set(package ${PROJECT_BINARY_DIR}/python/lcz)

file(GLOB modules CONFIGURE_DEPENDS src/lcz/*.py src/lcz/py.typed)
list(APPEND modules ${PROJECT_SOURCE_DIR}/LICENSE)
foreach(module IN LISTS modules)
    cmake_path(GET module FILENAME name)
    add_custom_command(OUTPUT ${package}/${name} DEPENDS ${module}
        COMMAND ${CMAKE_COMMAND} -E copy ${module} ${package}/${name})
    list(APPEND copies ${package}/${name})
endforeach()
add_custom_target(lcz_python ALL DEPENDS ${copies})

set(in_package DESTINATION lcz COMPONENT python EXCLUDE_FROM_ALL)
install(FILES ${modules} ${in_package})

if(LCZ_PYTHON_LIBRARY)
    install(FILES ${LCZ_PYTHON_LIBRARY} RENAME liblcz.so ${in_package})
else()
    # The walk of the member table needs no libarchive; Python's tarfile reads the headers.
    set(archive ${PROJECT_SOURCE_DIR}/stream/archive)
    lcz_add_module(lcz_python_library ${PROJECT_SOURCE_DIR}/cmake/exports.map
        callbacks.c ${archive}/members.c ${archive}/piece.c)
    set_target_properties(lcz_python_library PROPERTIES
        OUTPUT_NAME lcz LIBRARY_OUTPUT_DIRECTORY ${package})
    add_dependencies(lcz_python lcz_python_library)
    install(TARGETS lcz_python_library ${in_package})
endif()
