# The compiled parts of the Python package. Each is linked for its place there, and installed as is.
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
if(NOT DEFINED CMAKE_INSTALL_RPATH_USE_LINK_PATH)
    set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
endif()

# The walk of the member table needs no libarchive; Python's tarfile reads the headers.
set(archive ${PROJECT_SOURCE_DIR}/stream/archive)
lcz_add_module(lcz_python_library SHARED ${PROJECT_SOURCE_DIR}/cmake/exports.map
    callbacks.c ${archive}/members.c ${archive}/piece.c)
set_target_properties(lcz_python_library PROPERTIES
    OUTPUT_NAME lcz LIBRARY_OUTPUT_DIRECTORY ${package})
add_dependencies(lcz_python lcz_python_library)
# The tools load it at each start, so it spares them the C++ runtime, as cli/CMakeLists.txt does.
if(LCZ_HAVE_STATIC_CXX_RUNTIME)
    set_target_properties(lcz_python_library PROPERTIES LINKER_LANGUAGE CXX)
    target_link_options(lcz_python_library PRIVATE -static-libstdc++ -static-libgcc)
endif()

# The static library comes second, and so gives only the system calls that the shared one hides.
function(lcz_place_in_package target folder name)
    target_link_libraries(${target} PRIVATE lcz_python_library lcz_static ${ARGN})
    # An old-style path outranks LD_LIBRARY_PATH, where another liblcz.so may be.
    target_link_options(${target} PRIVATE LINKER:--disable-new-dtags)
    set_target_properties(${target} PROPERTIES
        OUTPUT_NAME ${name} LINKER_LANGUAGE C INSTALL_RPATH $ORIGIN/..
        RUNTIME_OUTPUT_DIRECTORY ${package}/${folder} LIBRARY_OUTPUT_DIRECTORY ${package}/${folder})
    add_dependencies(lcz_python ${target})
endfunction()

if(TARGET lcz_hdf5_objects)
    add_library(lcz_python_filter MODULE $<TARGET_OBJECTS:lcz_hdf5_objects>)
    target_link_options(lcz_python_filter PRIVATE
        LINKER:--version-script=${PROJECT_SOURCE_DIR}/plugins/hdf5/exports.map,--no-undefined)
    lcz_place_in_package(lcz_python_filter plugins H5Zlcz ${CMAKE_DL_LIBS})
endif()

if(LCZ_TOOLS)
    add_executable(lcz_python_tool
        $<TARGET_OBJECTS:lcz_tool_objects> $<TARGET_OBJECTS:lcz_tool_launcher>)
    lcz_place_in_package(lcz_python_tool bin lcz)

    # A wheel cannot hold links.
    add_library(lcz_python_command OBJECT command.c ${PROJECT_SOURCE_DIR}/os/linux/program.c)
    target_include_directories(lcz_python_command PRIVATE ${PROJECT_SOURCE_DIR})
    target_compile_definitions(lcz_python_command PRIVATE LCZ_PACKAGE_VERSION="${PROJECT_VERSION}")
    foreach(name lcz unlcz lczcat)
        add_executable(lcz_python_command_${name} $<TARGET_OBJECTS:lcz_python_command>)
        set_target_properties(lcz_python_command_${name} PROPERTIES
            OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${layout}/commands)
        add_dependencies(lcz_python lcz_python_command_${name})
    endforeach()
endif()

if(LCZ_TOOLS AND LCZ_ARCHIVES)
    add_executable(lcz_python_archive_tool $<TARGET_OBJECTS:lcz_tool_objects>
        $<TARGET_OBJECTS:lcz_archive_modes> $<TARGET_OBJECTS:lcz_tar_objects>)
    lcz_place_in_package(lcz_python_archive_tool bin lcz-archive lcz_archive lcz_zlib)
endif()
