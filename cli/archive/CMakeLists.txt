add_library(lcz_archive_modes OBJECT
    create.c extract.c file_data.c file_set.c foreign.c gunzip.c import.c listing.c member.c modes.c
    names.c ownership.c packer.c place.c selection.c spool.c unpacker.c waiting_links.c walk.c)
target_include_directories(lcz_archive_modes PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(lcz_archive_modes PUBLIC lcz::archive_static lcz_zlib)

add_executable(lcz_archive_tool)
target_link_libraries(lcz_archive_tool PRIVATE lcz_tool_objects lcz_archive_modes)
set_target_properties(lcz_archive_tool PROPERTIES
    LINKER_LANGUAGE CXX OUTPUT_NAME lcz-archive RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(lcz_tool lcz_archive_tool)
