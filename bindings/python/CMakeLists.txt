# The Python package. The target lcz_python lays it out in python/ of the build folder, and the
# component "python" installs that. The GPU code is large, so all that is there shares one library:
#
#   lcz/           the modules and liblcz.so
#   lcz/bin/       the tools
#   lcz/plugins/   the HDF5 filter
#   commands/      lcz, unlcz and lczcat, which pip puts on PATH, and which start the tools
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

set(LCZ_PYTHON_BUILT "" CACHE PATH "python/ of a finished build, whose binaries are to be packaged")
set(LCZ_PYTHON_LICENCES "" CACHE PATH "A folder with the licences of what a wheel bundles")
set(layout ${PROJECT_BINARY_DIR}/python)
set(package ${layout}/lcz)

file(GLOB modules CONFIGURE_DEPENDS src/lcz/*.py src/lcz/py.typed)
list(APPEND modules ${PROJECT_SOURCE_DIR}/LICENSE)
foreach(module IN LISTS modules)
    cmake_path(GET module FILENAME name)
    add_custom_command(OUTPUT ${package}/${name} DEPENDS ${module}
        COMMAND ${CMAKE_COMMAND} -E copy ${module} ${package}/${name})
    list(APPEND copies ${package}/${name})
endforeach()
add_custom_target(lcz_python ALL DEPENDS ${copies})

if(LCZ_PYTHON_BUILT)
    set(layout ${LCZ_PYTHON_BUILT})
else()
    include(Binaries.cmake)
endif()

set(for_pip COMPONENT python EXCLUDE_FROM_ALL)
install(FILES ${modules} DESTINATION lcz ${for_pip})
install(DIRECTORY ${layout}/lcz/ DESTINATION lcz USE_SOURCE_PERMISSIONS ${for_pip}
    REGEX "/(LICENSE|__pycache__|py\\.typed)$|\\.py$" EXCLUDE)
if(SKBUILD AND LCZ_TOOLS)
    install(DIRECTORY ${layout}/commands/ DESTINATION ${SKBUILD_SCRIPTS_DIR} USE_SOURCE_PERMISSIONS
        ${for_pip})
    install(FILES ${PROJECT_SOURCE_DIR}/cli/lcz.1 DESTINATION ${SKBUILD_DATA_DIR}/share/man/man1
        ${for_pip})
endif()
if(SKBUILD AND LCZ_PYTHON_LICENCES)
    install(DIRECTORY ${LCZ_PYTHON_LICENCES}/ DESTINATION ${SKBUILD_METADATA_DIR}/licenses ${for_pip})
endif()
