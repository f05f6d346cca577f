/* Launches kernels through plain calls, which the emulator can stand in for. */
#ifndef LCZ_CODEC_CUDA_LAUNCH_CUH
#define LCZ_CODEC_CUDA_LAUNCH_CUH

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

/* No kernel has more static shared memory than this. */
enum : size_t { LCZ_STATIC_SHARED_BYTES = 1536 };

struct lcz_device_limits {
    uint32_t multiprocessors;
    size_t shared_bytes; /* the most dynamic shared memory that a block may have */
};

static inline cudaError_t lcz_current_limits(lcz_device_limits *limits) {
    int device = 0, multiprocessors = 0, shared = 0;
    LCZ_CUDA_TRY(cudaGetDevice(&device));
    LCZ_CUDA_TRY(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device));
    LCZ_CUDA_TRY(cudaDeviceGetAttribute(&shared, cudaDevAttrMaxSharedMemoryPerBlockOptin, device));
    *limits = {(uint32_t)multiprocessors, (size_t)shared - LCZ_STATIC_SHARED_BYTES};
    return cudaSuccess;
}

template <typename... Parameters, typename... Arguments>
static cudaError_t lcz_launch(void (*kernel)(Parameters...), lcz_grid grid, cudaStream_t stream,
                              const Arguments &...arguments) {
    /* A kernel gets 48 KiB without asking. Always asking for the most means that another thread's
     * launch cannot lower the allowance under this one. */
    if (grid.shared_bytes + LCZ_STATIC_SHARED_BYTES > 48 << 10) {
        lcz_device_limits limits;
        LCZ_CUDA_TRY(lcz_current_limits(&limits));
        LCZ_CUDA_TRY(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                          (int)limits.shared_bytes));
    }
    cudaLaunchConfig_t config = {};
    config.gridDim = dim3(grid.blocks);
    config.blockDim = dim3(grid.threads);
    config.dynamicSmemBytes = grid.shared_bytes;
    config.stream = stream;
    return cudaLaunchKernelEx(&config, kernel, arguments...);
}

#endif
