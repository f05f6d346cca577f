lcz_os_sources(${LCZ_SYSTEM} os_of_library os_of_tools)

# The tests link these objects again, with failing system calls.
add_library(lcz_tool_objects OBJECT
    attributes.c base.c benchmark.c changes.c combinations.c convert.c environment.c escape.c
    failures.c help.c inputs.c key_set.c list.c main.c messages.c name_list.c options.c
    output_folder.c padding.c parameters.c paths.c progress.c range.c salvage.c source.c target.c
    transfer.c units.c ${os_of_tools})
target_include_directories(lcz_tool_objects PRIVATE ${PROJECT_SOURCE_DIR})
# Linked statically, the tool starts faster and leaves out what it does not call.
target_link_libraries(lcz_tool_objects PUBLIC lcz::lcz_static lcz_xxhash)

# On Linux the archive modes are a program of their own, so that lcz starts without libarchive.
add_executable(lcz_tool)
if(LCZ_ARCHIVES AND NOT LCZ_ON_LINUX)
    target_link_libraries(lcz_tool PRIVATE lcz_tool_objects lcz_archive_modes)
else()
    add_library(lcz_tool_launcher OBJECT archive/$<IF:$<BOOL:${LCZ_ARCHIVES}>,launch,absent>.c)
    cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_LIBEXECDIR
        BASE_DIRECTORY ${CMAKE_INSTALL_FULL_BINDIR} OUTPUT_VARIABLE to_libexec)
    target_compile_definitions(lcz_tool_launcher PRIVATE LCZ_BIN_TO_HELPERS="${to_libexec}/lcz")
    target_include_directories(lcz_tool_launcher PRIVATE
        ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
    target_link_libraries(lcz_tool PRIVATE lcz_tool_objects lcz_tool_launcher)
endif()
set_target_properties(lcz_tool PROPERTIES
    OUTPUT_NAME lcz RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(WIN32)
    # The program starts at wmain, with as much stack as on Linux.
    target_link_options(lcz_tool PRIVATE -municode LINKER:--stack,8388608)
endif()
if(LCZ_CUDA)
    set_target_properties(lcz_tool PROPERTIES LINKER_LANGUAGE CXX)
    # Kernel launchers need a few bytes of the C++ runtime, and loading all of it takes nearly half
    # as long as gzip does for a small file.
    include(CheckLinkerFlag)
    check_linker_flag(CXX -static-libstdc++ LCZ_HAVE_STATIC_CXX_RUNTIME)
    if(LCZ_HAVE_STATIC_CXX_RUNTIME)
        target_link_options(lcz_tool PRIVATE -static-libstdc++ -static-libgcc)
    endif()
endif()
if(LCZ_ARCHIVES)
    add_subdirectory(archive)
endif()
# Windows lets few users make symbolic links.
foreach(alias unlcz lczcat)
    add_custom_command(TARGET lcz_tool POST_BUILD
        COMMAND ${CMAKE_COMMAND} -E chdir $<TARGET_FILE_DIR:lcz_tool>
            ${CMAKE_COMMAND} -E $<IF:$<BOOL:${WIN32}>,copy,create_symlink>
            $<TARGET_FILE_NAME:lcz_tool> ${alias}${CMAKE_EXECUTABLE_SUFFIX})
endforeach()
