if(LCZ_CUDA)
    file(GLOB_RECURSE kernels CONFIGURE_DEPENDS *.cu)
    target_sources(lcz_objects PRIVATE ${kernels})

    # nvcc lists its architectures for the code, but not which of them get no machine code.
    set(ptx_only 0)
    foreach(entry IN LISTS CMAKE_CUDA_ARCHITECTURES)
        if(entry MATCHES "^([0-9]+)-virtual$")
            if(NOT ${CMAKE_MATCH_1}-real IN_LIST CMAKE_CUDA_ARCHITECTURES)
                string(APPEND ptx_only "\\,${CMAKE_MATCH_1}0")
            endif()
        endif()
    endforeach()
    set_source_files_properties(launch/device.cu TARGET_DIRECTORY lcz_objects
        PROPERTIES COMPILE_DEFINITIONS LCZ_PTX_ONLY=${ptx_only})
else()
    target_sources(lcz_objects PRIVATE absent.c)
endif()
