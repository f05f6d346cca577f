/* Launches kernels through plain calls, which the emulator can stand in for. */
#ifndef LCZ_CODEC_CUDA_LAUNCH_LAUNCH_CUH
#define LCZ_CODEC_CUDA_LAUNCH_LAUNCH_CUH

#include <cuda_runtime.h>
#include <stdint.h>

/* Returns the error of a failed CUDA call from the enclosing function. */
#define LCZ_CUDA_TRY(call)                                                                         \
    do {                                                                                           \
        cudaError_t error_ = (call);                                                               \
        if (error_ != cudaSuccess)                                                                 \
            return error_;                                                                         \
    } while (0)

struct lcz_grid {
    uint32_t blocks, threads;
    size_t shared_bytes; /* dynamic */
};

/* Lets a kernel have its shared memory, and tells how many of its blocks the current device runs at
 * once. */
template <typename Kernel>
static cudaError_t lcz_resident_blocks(Kernel *kernel, uint32_t threads, size_t shared_bytes,
                                       uint32_t *blocks) {
    int device = 0, multiprocessors = 0, each = 0;
    LCZ_CUDA_TRY(cudaGetDevice(&device));
    LCZ_CUDA_TRY(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device));
    LCZ_CUDA_TRY(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                      (int)shared_bytes));
    LCZ_CUDA_TRY(
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel, (int)threads, shared_bytes));
    *blocks = (uint32_t)(multiprocessors * each);
    return cudaSuccess;
}

template <typename... Parameters, typename... Arguments>
static cudaError_t lcz_launch(void (*kernel)(Parameters...), lcz_grid grid, cudaStream_t stream,
                              const Arguments &...arguments) {
    cudaLaunchConfig_t config = {};
    config.gridDim = dim3(grid.blocks);
    config.blockDim = dim3(grid.threads);
    config.dynamicSmemBytes = grid.shared_bytes;
    config.stream = stream;
    return cudaLaunchKernelEx(&config, kernel, arguments...);
}

#endif
