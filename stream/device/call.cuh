/* What the calls of <lcz/cuda.h> share on the host: argument checks and statuses. */
#ifndef LCZ_STREAM_DEVICE_CALL_CUH
#define LCZ_STREAM_DEVICE_CALL_CUH

#include "codec/cuda/launch/buffers.cuh"
#include "codec/cuda/launch/launch.cuh"
#include "lcz/cuda.h"
#include "stream/device/options.h"

#include <algorithm>

/* Tickets, blocks and queue items are counted in 31 bits. */
constexpr size_t LCZ_MAX_BUFFERS = INT32_MAX / 2;

static_assert(sizeof(lcz_buffer) == sizeof(lcz_cuda_buffer) &&
                  offsetof(lcz_buffer, src_size) == offsetof(lcz_cuda_buffer, src_size) &&
                  offsetof(lcz_buffer, dst) == offsetof(lcz_cuda_buffer, dst),
              "kernels read the caller's table as their own");

static inline lcz_buffer_list lcz_buffer_table(const lcz_cuda_buffer *buffers, size_t count) {
    return {(const lcz_buffer *)buffers, {}, (uint32_t)std::min(count, LCZ_MAX_BUFFERS + 1)};
}

/* A misaligned access would end the caller's whole CUDA context. */
static inline bool lcz_call_is_valid(const lcz_buffer_list &list, const lcz_cuda_result *results,
                                     lcz_cuda_workspace workspace) {
    const lcz_buffer &single = list.single;
    return list.count <= LCZ_MAX_BUFFERS && (results != nullptr || list.count == 0) &&
           ((uintptr_t)results | (uintptr_t)list.table) % alignof(uint64_t) == 0 &&
           (workspace.data != nullptr || workspace.size == 0) &&
           (single.src != nullptr || single.src_size == 0) &&
           (single.dst != nullptr || single.dst_capacity == 0);
}

static inline lcz_status lcz_status_of(cudaError_t error) {
    if (error == cudaSuccess)
        return LCZ_OK;
    /* It is reported here, and must not reappear in a program that shares the runtime. */
    (void)cudaGetLastError();
    switch (error) {
    case cudaErrorStubLibrary:
    case cudaErrorInsufficientDriver:
    case cudaErrorNoDevice:
    case cudaErrorNoKernelImageForDevice:
        return LCZ_ERROR_NO_GPU;
    default:
        return LCZ_ERROR_GPU;
    }
}

#endif
