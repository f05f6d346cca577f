/* The routes on which a chunk in the work buffer is hashed. */
#ifndef LCZ_CODEC_CUDA_ROUTES_CUH
#define LCZ_CODEC_CUDA_ROUTES_CUH

#include "codec/cuda/block_hash.cuh"

struct lcz_route_within_work {
    const uint8_t *work;
    uint32_t bits; /* nonzero once any byte was */

    __device__ bool aligned() const {
        return true;
    }
    __device__ uint4 load(uint32_t offset) const {
        return lcz_work_at<uint4>(work, offset);
    }
    __device__ void store(uint32_t /*offset*/, uint4 vector) {
        bits |= vector.x | vector.y | vector.z | vector.w;
    }
    __device__ uint4 move(uint32_t offset, uint32_t /*size*/) {
        store(offset, load(offset));
        return load(offset);
    }
};

/* For an aligned `dst`. */
struct lcz_route_out_of_work {
    const uint8_t *work;
    uint8_t *dst;

    __device__ bool aligned() const {
        return true;
    }
    __device__ uint4 load(uint32_t offset) const {
        return lcz_work_at<uint4>(work, offset);
    }
    __device__ void store(uint32_t offset, uint4 vector) const {
        lcz_store_once(dst + offset, vector);
    }
    __device__ uint4 move(uint32_t offset, uint32_t size) const {
        uint4 vector = load(offset);
        if (size - offset >= LCZ_VECTOR_BYTES)
            store(offset, vector);
        else
            lcz_store_edge(dst + offset, vector, size - offset);
        return vector;
    }
};

/* Stores the bytes of `work` at `dst` and sums their hash, with the sizes of lcz_hash_sums. */
LCZ_DEVICE void lcz_deliver(uint8_t *dst, const uint8_t *work, uint32_t size, uint32_t limit,
                            uint64_t *sums) {
    if (lcz_misalignment(dst) == 0) {
        lcz_route_out_of_work route = {work, dst};
        lcz_hash_sums(route, size, limit, sums);
        return;
    }
    lcz_work_store(dst, work, 0, min(size, limit));
    lcz_route_within_work route = {work, 0};
    lcz_hash_sums(route, size, limit, sums);
}

#endif
