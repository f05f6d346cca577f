/* The kernels around the decoders for one buffer of streams that have a base. */
#ifndef LCZ_STREAM_DEVICE_RESTORE_CUH
#define LCZ_STREAM_DEVICE_RESTORE_CUH

#include "lcz/cuda.h"
#include "stream/device/locate.cuh"

/* Turns each item of pipeline 8 in the job's queue into that of its differences. */
cudaError_t lcz_launch_unwrap(const lcz_locate_job &job, cudaStream_t stream);

/* Once those are decoded, adds the base to them and checks the result. */
cudaError_t lcz_launch_restore(const lcz_locate_job &job, lcz_cuda_base base, cudaStream_t stream);

#endif
