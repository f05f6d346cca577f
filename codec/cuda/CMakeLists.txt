if(LCZ_CUDA)
    target_sources(lcz_objects PRIVATE
        decode_kernel.cu device.cu encode_job.cu encode_kernel.cu plan_kernel.cu slot.cu
        survey_kernel.cu lean/decoder.cu lean/encoder.cu)
else()
    target_sources(lcz_objects PRIVATE ../gpu_absent.c)
endif()
