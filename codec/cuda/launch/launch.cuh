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

enum : uint32_t { LCZ_CODER_THREADS = 256 };

struct lcz_grid {
    uint32_t blocks, threads;
    size_t shared_bytes; /* dynamic */
};

/* The kernel with which a family encodes, or decodes. */
template <typename... Parameters> struct lcz_coder {
    void (*kernel)(Parameters...);
    size_t shared_bytes;
    size_t (*block_bytes)(uint32_t chunk_size); /* of global memory */

    /* Lets the kernel have its shared memory, and gives the most blocks that the current device
     * runs at once. */
    cudaError_t full_grid(lcz_grid *grid) const {
        int device = 0, multiprocessors = 0, each = 0;
        LCZ_CUDA_TRY(cudaGetDevice(&device));
        LCZ_CUDA_TRY(
            cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device));
        LCZ_CUDA_TRY(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                          (int)shared_bytes));
        LCZ_CUDA_TRY(cudaOccupancyMaxActiveBlocksPerMultiprocessor(
            &each, kernel, (int)LCZ_CODER_THREADS, shared_bytes));
        *grid = {(uint32_t)(multiprocessors * each), LCZ_CODER_THREADS, shared_bytes};
        return cudaSuccess;
    }
};

/* Does what CUDA would leave to a kernel's first launch, where it waits for the whole device:
 * loading the code, and making the threads' stacks large enough. */
template <typename Kernel> static cudaError_t lcz_load(Kernel *kernel) {
    cudaFuncAttributes attributes = {};
    size_t stack_bytes = 0;
    LCZ_CUDA_TRY(cudaFuncGetAttributes(&attributes, kernel));
    LCZ_CUDA_TRY(cudaDeviceGetLimit(&stack_bytes, cudaLimitStackSize));
    return attributes.localSizeBytes > stack_bytes
               ? cudaDeviceSetLimit(cudaLimitStackSize, attributes.localSizeBytes)
               : cudaSuccess;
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
