add_library(lcz_archive_modes OBJECT
    create.c extract.c feed.c file_data.c file_reading.c foreign.c foreign_checks.c import.c
    iso_layout.c layer.c link_targets.c listing.c losses.c member.c modes.c names.c old_archive.c
    operands.c ownership.c packer.c patterns.c place.c rar_blocks.c scan.c selection.c spool.c
    stray.c trail.c tree.c unpacker.c waiting_links.c walk.c zip_directory.c)
target_include_directories(lcz_archive_modes PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(lcz_archive_modes PUBLIC lcz::archive_static lcz_zlib lcz_zstd)

if(NOT LCZ_ON_LINUX)
    return()
endif()
add_executable(lcz_archive_tool)
target_link_libraries(lcz_archive_tool PRIVATE lcz_tool_objects lcz_archive_modes)
set_target_properties(lcz_archive_tool PROPERTIES
    OUTPUT_NAME lcz-archive RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(LCZ_CUDA)
    set_target_properties(lcz_archive_tool PROPERTIES LINKER_LANGUAGE CXX)
endif()
add_dependencies(lcz_tool lcz_archive_tool)
