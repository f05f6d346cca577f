# The tests link these objects again, with failing system calls.
add_library(lcz_tool_objects OBJECT
    attributes.c base.c benchmark.c changes.c combinations.c convert.c environment.c escape.c
    failures.c help.c inputs.c key_set.c list.c main.c messages.c name_list.c options.c
    output_folder.c padding.c parameters.c paths.c progress.c range.c salvage.c source.c target.c
    transfer.c units.c ${LCZ_OS_TOOLS})
target_include_directories(lcz_tool_objects PRIVATE ${PROJECT_SOURCE_DIR})
# Linked statically, the tool starts faster and leaves out what it does not call.
target_link_libraries(lcz_tool_objects PUBLIC lcz::lcz_static lcz_xxhash)

add_library(lcz_tool_launcher OBJECT archive/launch.c)
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_LIBEXECDIR
    BASE_DIRECTORY ${CMAKE_INSTALL_FULL_BINDIR} OUTPUT_VARIABLE to_libexec)
target_compile_definitions(lcz_tool_launcher PRIVATE LCZ_BIN_TO_HELPERS="${to_libexec}/lcz")
target_include_directories(lcz_tool_launcher PRIVATE
    ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)

add_executable(lcz_tool)
target_link_libraries(lcz_tool PRIVATE lcz_tool_objects lcz_tool_launcher)
set_target_properties(lcz_tool PROPERTIES
    LINKER_LANGUAGE CXX OUTPUT_NAME lcz RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(LCZ_CUDA)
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
foreach(alias unlcz lczcat)
    add_custom_command(TARGET lcz_tool POST_BUILD
        COMMAND ${CMAKE_COMMAND} -E create_symlink lcz $<TARGET_FILE_DIR:lcz_tool>/${alias})
endforeach()
