/* The check of a stored payload, summed while the payload is copied or brought into the cache. */
#ifndef LCZ_CODEC_CUDA_PRIMITIVES_PAYLOAD_CHECK_CUH
#define LCZ_CODEC_CUDA_PRIMITIVES_PAYLOAD_CHECK_CUH

#include "codec/cuda/primitives/vector.cuh"
#include "format/chunk.h"

LCZ_DEVICE uint32_t lcz_vector_terms(uint32_t offset, uint4 vector) {
    const uint32_t first = lcz_payload_term(offset / 4, vector.x + vector.y + vector.z + vector.w);
    return first + 2 * vector.y + 4 * vector.z + 6 * vector.w;
}

/* Whole warps add their threads' sums to `check`, in shared memory. */
LCZ_DEVICE void lcz_add_terms(uint32_t *check, uint32_t sum) {
    sum = warp_sum(sum);
    if (lcz_lane() == 0)
        atomicAdd(check, sum);
}

/* Adds the check of an aligned and padded payload to `check`. The caller is thread `rank` of the
 * `count` that share the work. An aligned `copy` that is not null receives the payload.
 * `CACHED` keeps it in the L1 cache. */
template <bool CACHED>
LCZ_DEVICE void lcz_add_payload_check(uint32_t rank, uint32_t count, const uint8_t *payload,
                                      uint32_t size, uint8_t *copy, uint32_t *check) {
    constexpr uint32_t IN_FLIGHT = 4;
    const uint32_t stride = count * LCZ_VECTOR_BYTES;
    uint32_t sum = 0;
#pragma unroll 1
    for (uint32_t at = rank * LCZ_VECTOR_BYTES; at < size; at += IN_FLIGHT * stride) {
        uint4 vectors[IN_FLIGHT];
#pragma unroll
        for (uint32_t i = 0; i < IN_FLIGHT; i++) {
            const uint4 *from = (const uint4 *)(payload + at + i * stride);
            vectors[i] = at + i * stride >= size ? make_uint4(0, 0, 0, 0)
                         : CACHED                ? *from
                                                 : __ldcg(from);
        }
#pragma unroll
        for (uint32_t i = 0; i < IN_FLIGHT; i++) {
            sum += lcz_vector_terms(at + i * stride, vectors[i]);
            if (copy != nullptr && at + i * stride < size)
                lcz_store_once(copy + at + i * stride, vectors[i]);
        }
    }
    lcz_add_terms(check, sum);
}

#endif
