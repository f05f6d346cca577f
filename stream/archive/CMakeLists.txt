# liblcz-archive, shared and static. It uses liblcz through the public header, and keeps libarchive
# and the dozen libraries behind it out of programs that read no archives.
add_library(lcz_tar_objects OBJECT carry.c members.c piece.c read.c tar_header.c write.c)
set_target_properties(lcz_tar_objects PROPERTIES
    POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
target_include_directories(lcz_tar_objects PRIVATE
    ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(lcz_tar_objects PRIVATE lcz_archive)

add_library(lcz_tar_shared SHARED $<TARGET_OBJECTS:lcz_tar_objects>)
add_library(lcz_tar_static STATIC $<TARGET_OBJECTS:lcz_tar_objects>)
add_library(lcz::archive ALIAS lcz_tar_shared)
add_library(lcz::archive_static ALIAS lcz_tar_static)
target_link_libraries(lcz_tar_shared PUBLIC
    lcz_shared $<BUILD_INTERFACE:lcz_archive_shared> $<INSTALL_INTERFACE:-larchive>)
target_link_libraries(lcz_tar_static PUBLIC
    lcz_static $<BUILD_INTERFACE:lcz_archive> $<INSTALL_INTERFACE:-larchive>)

set_target_properties(lcz_tar_shared lcz_tar_static PROPERTIES
    OUTPUT_NAME lcz-archive LINKER_LANGUAGE C
    ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set_target_properties(lcz_tar_static PROPERTIES EXPORT_NAME archive_static)
set_target_properties(lcz_tar_shared PROPERTIES EXPORT_NAME archive INSTALL_RPATH ${LCZ_OWN_FOLDER}
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
lcz_export(lcz_tar_shared archive.h)
