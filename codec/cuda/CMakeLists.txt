if(LCZ_CUDA)
    target_sources(lcz_objects PRIVATE)
endif()
target_sources(lcz_objects PRIVATE ../gpu_absent.c)
