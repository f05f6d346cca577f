/* The check of a stored payload, summed while the payload is copied or brought into the cache. */
#ifndef LCZ_CODEC_CUDA_PRIMITIVES_PAYLOAD_CHECK_CUH
#define LCZ_CODEC_CUDA_PRIMITIVES_PAYLOAD_CHECK_CUH

#include "codec/cuda/primitives/vector.cuh"
#include "format/chunk.h"

LCZ_DEVICE uint32_t lcz_vector_terms(uint32_t offset, uint4 vector) {
    const uint32_t first = lcz_payload_term(offset / 4, vector.x + vector.y + vector.z + vector.w);
    return first + 2 * vector.y + 4 * vector.z + 6 * vector.w;
}

/* The block copies a payload at any alignment, and pads it. It ends with a barrier. */
static __device__ __noinline__ __attribute__((unused)) void
lcz_copy_padded(uint8_t *to, const uint8_t *from, uint32_t size) {
    lcz_fill(to, lcz_padded_size(size),
             [=](uint32_t at) { return lcz_load_vector(from, size, at); });
    __syncthreads();
}

/* Adds the check of an aligned and padded payload to `check`, in shared memory. The caller is
 * thread `rank` of the `count` that share the work, in whole warps. */
LCZ_DEVICE void lcz_add_payload_check(uint32_t rank, uint32_t count, const uint8_t *payload,
                                      uint32_t size, uint32_t *check) {
    constexpr uint32_t IN_FLIGHT = 4;
    const uint32_t stride = count * LCZ_VECTOR_BYTES;
    uint32_t sum = 0;
#pragma unroll 1
    for (uint32_t at = rank * LCZ_VECTOR_BYTES; at < size; at += IN_FLIGHT * stride) {
        uint4 vectors[IN_FLIGHT];
#pragma unroll
        for (uint32_t i = 0; i < IN_FLIGHT; i++)
            vectors[i] = at + i * stride < size ? *(const uint4 *)(payload + at + i * stride)
                                                : make_uint4(0, 0, 0, 0);
#pragma unroll
        for (uint32_t i = 0; i < IN_FLIGHT; i++)
            sum += lcz_vector_terms(at + i * stride, vectors[i]);
    }
    sum = lcz_lanes_add(sum);
    if (lcz_lane() == 0)
        atomicAdd(check, sum);
}

#endif
