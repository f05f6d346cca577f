/* XXH3-64 of a chunk by a whole block, while the chunk moves through its registers.
 *
 * The sums of each 1 KiB are independent, so all threads make them: lcz_hash_sums. Only the
 * scrambles between them form a chain, and one warp runs it while the others do something
 * else: lcz_hash_finish. */
#ifndef LCZ_CODEC_CUDA_BLOCK_HASH_CUH
#define LCZ_CODEC_CUDA_BLOCK_HASH_CUH

#include "codec/cuda/work.cuh"
#include "codec/cuda/xxh3.cuh"

enum : uint32_t {
    /* Eight threads take each 1 KiB, a row of 128 bytes at a time: one full line of global
     * memory, and all 32 banks of shared memory. */
    LCZ_HASH_THREADS_PER_BLOCK = 8,
    LCZ_HASH_ROW_BYTES = LCZ_HASH_THREADS_PER_BLOCK * LCZ_VECTOR_BYTES,
    LCZ_HASH_ROWS = LCZ_XXH3_BLOCK / LCZ_HASH_ROW_BYTES,
};

/* A "route" tells lcz_hash_sums where the chunk comes from and goes:
 *   bool aligned()                  whether the next two may be used
 *   uint4 load(offset)              a whole vector
 *   void store(offset, vector)
 *   uint4 move(offset, size)        both, for any vector of a chunk of `size` bytes */

/* Reads plain memory, and keeps nothing. */
struct lcz_route_from_memory {
    const uint8_t *src;

    __device__ bool aligned() const {
        return lcz_misalignment(src) == 0;
    }
    __device__ uint4 load(uint32_t offset) const {
        return lcz_load_once(src + offset);
    }
    __device__ void store(uint32_t /*offset*/, uint4 /*vector*/) const {
    }
    __device__ uint4 move(uint32_t offset, uint32_t size) const {
        return lcz_load_vector(src, size, offset);
    }
};

struct lcz_hash_pair {
    uint64_t even, odd;
};

LCZ_DEVICE void lcz_hash_add(lcz_hash_pair *pair, uint4 vector, const uint64_t *keys) {
    uint64_t even = (uint64_t)vector.y << 32 | vector.x, odd = (uint64_t)vector.w << 32 | vector.z;
    pair->even += lcz_xxh3_term(even, odd, keys[0]);
    pair->odd += lcz_xxh3_term(odd, even, keys[1]);
}

/* This thread's first keys. A row holds two stripes, and each moves one word on in the secret. */
LCZ_DEVICE const uint64_t *lcz_hash_keys() {
    const uint32_t column = threadIdx.x % LCZ_HASH_THREADS_PER_BLOCK;
    return lcz_xxh3_keys() + column / 4 + column % 4 * 2;
}

/* This thread's share of two sums of the 1 KiB at `start`. */
template <typename Route>
LCZ_DEVICE lcz_hash_pair lcz_hash_column(Route &route, uint32_t start, uint32_t size,
                                         const uint64_t *row_keys) {
    uint32_t column = threadIdx.x % LCZ_HASH_THREADS_PER_BLOCK;
    uint32_t first = start + column * LCZ_VECTOR_BYTES, end = lcz_xxh3_stripes_end(size);
    lcz_hash_pair pair = {0, 0};
    if (route.aligned() && start + LCZ_XXH3_BLOCK <= size) {
        uint4 vectors[LCZ_HASH_ROWS];
#pragma unroll
        for (uint32_t row = 0; row < LCZ_HASH_ROWS; row++)
            vectors[row] = route.load(first + row * LCZ_HASH_ROW_BYTES);
#pragma unroll
        for (uint32_t row = 0; row < LCZ_HASH_ROWS; row++) {
            route.store(first + row * LCZ_HASH_ROW_BYTES, vectors[row]);
            if (row + 1 < LCZ_HASH_ROWS || first + row * LCZ_HASH_ROW_BYTES < end)
                lcz_hash_add(&pair, vectors[row], row_keys + 2 * row);
        }
        return pair;
    }
    const uint64_t *keys = lcz_hash_keys();
#pragma unroll 1
    for (uint32_t at = first; at < min(size, start + LCZ_XXH3_BLOCK);
         at += LCZ_HASH_ROW_BYTES, keys += 2) {
        uint4 vector = route.move(at, size);
        if (at < end)
            lcz_hash_add(&pair, vector, keys);
    }
    return pair;
}

/* The whole block sends up to `limit` bytes along `route`, a multiple of 4 KiB. `size` counts from
 * the route's start, a multiple of 1 KiB into the chunk, to the chunk's end. */
template <typename Route>
LCZ_DEVICE void lcz_hash_sums(Route &route, uint32_t size, uint32_t limit, uint64_t *sums) {
    constexpr uint32_t PER_WARP = LCZ_LANES / LCZ_HASH_THREADS_PER_BLOCK;
    uint32_t blocks = (min(size, limit) - 1) / LCZ_XXH3_BLOCK + 1;
    uint64_t keys[2 * LCZ_HASH_ROWS];
#pragma unroll
    for (uint32_t i = 0; i < 2 * LCZ_HASH_ROWS; i++)
        keys[i] = lcz_hash_keys()[i];
#pragma unroll 1
    for (uint32_t first = lcz_lanes_shuffle(lcz_warp_index(), 0) * PER_WARP; first < blocks;
         first += lcz_warp_count() * PER_WARP) {
        uint32_t block = first + lcz_lane() / LCZ_HASH_THREADS_PER_BLOCK;
        lcz_hash_pair pair = lcz_hash_column(route, block * LCZ_XXH3_BLOCK, size, keys);
        /* Threads four apart hold halves of the same pair. Each completes one of the two. */
        uint32_t odd = lcz_lane() / 4 % 2;
        uint64_t half = lcz_lanes_shuffle_xor(odd ? pair.even : pair.odd, 4);
        sums[block * LCZ_XXH3_SUMS + lcz_lane() % 4 * 2 + odd] =
            half + (odd ? pair.odd : pair.even);
    }
}

/* Each lane carries sum number lane % 8 through `blocks` scrambles. */
LCZ_DEVICE uint64_t lcz_hash_chain(uint64_t sum, const uint64_t *sums, uint32_t blocks) {
    uint32_t index = lcz_lane() % LCZ_XXH3_SUMS;
    uint64_t key = lcz_xxh3_scramble_key(index);
#pragma unroll 8
    for (uint32_t block = 0; block < blocks; block++)
        sum = lcz_xxh3_scramble(sum + sums[block * LCZ_XXH3_SUMS + index], key);
    return sum;
}

/* One warp calls this after a barrier. `carried` stands for the chunk's first `done` bytes, and
 * `sums` for the rest. `bytes` is the chunk in plain memory, of which it reads only the end. */
LCZ_DEVICE uint64_t lcz_hash_finish(uint64_t carried, const uint64_t *sums, uint32_t done,
                                    const uint8_t *bytes, uint32_t size) {
    if (size <= LCZ_XXH3_SHORT_MAX)
        return lcz_xxh3_short(bytes, size);
    uint32_t index = lcz_lane() % LCZ_XXH3_SUMS;
    uint32_t blocks = (size - 1 - done) / LCZ_XXH3_BLOCK;
    /* Each lane fetches two bytes of the last stripe, which arrive while the chain runs. */
    const uint8_t *tail = bytes + size - LCZ_XXH3_STRIPE + 2 * lcz_lane();
    uint32_t low = tail[0], high = tail[1];
    uint64_t sum = lcz_hash_chain(carried, sums, blocks) + sums[blocks * LCZ_XXH3_SUMS + index];
    uint64_t word = 0;
    for (uint32_t i = 0; i < 4; i++)
        word |= (uint64_t)lcz_lanes_shuffle(low | high << 8, 4 * index + i) << 16 * i;
    sum += lcz_xxh3_term(word, lcz_lanes_shuffle_xor(word, 1),
                         lcz_xxh3_key(LCZ_XXH3_LAST_KEY + 8 * index));
    uint64_t merged = lcz_xxh3_merge(sum, lcz_lanes_shuffle_xor(sum, 1), index);
    merged += lcz_lanes_shuffle_xor(merged, 2);
    merged += lcz_lanes_shuffle_xor(merged, 4);
    return lcz_xxh3_conclude(merged, size);
}

#endif
