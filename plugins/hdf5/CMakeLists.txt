# The HDF5 filter. It takes only headers from HDF5; host.h says why.
find_path(LCZ_HDF5_INCLUDE_DIR H5PLextern.h HINTS ENV HDF5_ROOT
    PATH_SUFFIXES include hdf5/serial hdf5)
if(NOT LCZ_HDF5_INCLUDE_DIR)
    message(STATUS "lcz: HDF5's headers were not found, so its filter is left out")
    return()
endif()

# The Python package links these objects again, with its own copy of the library.
add_library(lcz_hdf5_objects OBJECT datatype.c filter.c hints.c host.c nczarr.c values.c
    ${PROJECT_SOURCE_DIR}/os/posix/libraries.c)
set_target_properties(lcz_hdf5_objects PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(lcz_hdf5_objects PRIVATE
    ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_include_directories(lcz_hdf5_objects SYSTEM PRIVATE ${LCZ_HDF5_INCLUDE_DIR})

lcz_add_module(lcz_hdf5 MODULE ${CMAKE_CURRENT_SOURCE_DIR}/exports.map
    $<TARGET_OBJECTS:lcz_hdf5_objects>)
set_target_properties(lcz_hdf5 PROPERTIES
    OUTPUT_NAME H5Zlcz LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/hdf5)
if(LCZ_INSTALL)
    install(TARGETS lcz_hdf5 DESTINATION ${CMAKE_INSTALL_LIBDIR}/hdf5/plugin)
endif()
