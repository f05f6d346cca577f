/* The inputs and outputs of one launch. */
#ifndef LCZ_CODEC_CUDA_LAUNCH_BUFFERS_CUH
#define LCZ_CODEC_CUDA_LAUNCH_BUFFERS_CUH

#include "codec/cuda/primitives/warp.cuh"

struct lcz_buffer {
    const uint8_t *src;
    size_t src_size;
    uint8_t *dst;
    size_t dst_capacity;
};

/* A table in device memory or, so that the host need not upload one, a single buffer by value. */
struct lcz_buffer_list {
    const lcz_buffer *table;
    lcz_buffer single;
    uint32_t count;
};

static inline lcz_buffer_list lcz_single_buffer(const void *src, size_t src_size, void *dst,
                                                size_t dst_capacity) {
    return {nullptr, {(const uint8_t *)src, src_size, (uint8_t *)dst, dst_capacity}, 1};
}

LCZ_DEVICE lcz_buffer lcz_buffer_at(const lcz_buffer_list &list, uint32_t index) {
    return list.table != nullptr ? list.table[index] : list.single;
}

#endif
