if(LCZ_CUDA)
    target_sources(lcz_objects PRIVATE)
endif()
