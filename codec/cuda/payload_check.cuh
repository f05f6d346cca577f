/* The check of a stored payload, summed while the payload is copied or brought into the cache. */
#ifndef LCZ_CODEC_CUDA_PAYLOAD_CHECK_CUH
#define LCZ_CODEC_CUDA_PAYLOAD_CHECK_CUH

#include "codec/cuda/vector.cuh"
#include "format/chunk.h"

LCZ_DEVICE uint32_t lcz_vector_terms(uint32_t offset, uint4 vector) {
    uint32_t index = offset / 4;
    return lcz_payload_term(index, vector.x) + lcz_payload_term(index + 1, vector.y) +
           lcz_payload_term(index + 2, vector.z) + lcz_payload_term(index + 3, vector.w);
}

/* Whole warps add their threads' sums to `check`, in shared memory. */
LCZ_DEVICE void lcz_add_terms(uint32_t *check, uint32_t sum) {
    sum = lcz_lanes_add(sum);
    if (lcz_lane() == 0)
        atomicAdd(check, sum);
}

/* Adds the check of `size` bytes and their padding to `check`, in shared memory. An aligned `copy`
 * that is not null receives them, padded. */
LCZ_DEVICE void lcz_add_payload_check(lcz_crew crew, const uint8_t *payload, uint32_t size,
                                      uint8_t *copy, uint32_t *check) {
    uint32_t sum = 0;
    lcz_each_vector<8>(crew, payload, size, [&](uint32_t offset, uint4 vector) {
        sum += lcz_vector_terms(offset, vector);
        if (copy != nullptr)
            lcz_store_once(copy + offset, vector);
    });
    lcz_add_terms(check, sum);
}

#endif
