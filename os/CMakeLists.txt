# Gives the library its implementation of the headers here. lcz_os_sources says which that is.
include(Sources.cmake)
lcz_os_sources(${LCZ_SYSTEM} library tools)
target_sources(lcz_objects PRIVATE ${library})
