/* XXH3-64 of a chunk by a block of 256 threads, a page at a time, while that is in its registers.
 *
 * The sums of each 1 KiB are independent, so all threads make them. Only the scrambles between them
 * form a chain, and one warp runs it while the others do something else. */
#ifndef LCZ_CODEC_CUDA_PRIMITIVES_BLOCK_HASH_CUH
#define LCZ_CODEC_CUDA_PRIMITIVES_BLOCK_HASH_CUH

#include "codec/cuda/launch/workspace.cuh"
#include "codec/cuda/primitives/team.cuh"
#include "codec/cuda/primitives/xxh3.cuh"
#include "codec/options.h"

enum : uint32_t { LCZ_LINE_VECTORS = 8 };

/* A thread's share of a page. Eight threads take each 1 KiB, a line at a time: that is a whole line
 * of global memory, and all banks of shared memory. */
struct lcz_page_share {
    uint4 vectors[LCZ_LINE_VECTORS];

    static __device__ uint32_t offset(uint32_t index) {
        return threadIdx.x / 8 * LCZ_XXH3_BLOCK + threadIdx.x % 8 * LCZ_VECTOR_BYTES +
               index * LCZ_LINE_BYTES;
    }
};

/* Lives in shared memory. */
struct lcz_hash_state {
    uint64_t sums[LCZ_PAGE_BYTES / LCZ_XXH3_BLOCK][LCZ_XXH3_SUMS];
    uint64_t carried[LCZ_XXH3_SUMS]; /* from the chunk's earlier pages */
};

TEAM_STAGE uint4 lcz_load_any_vector(const uint8_t *buffer, uint32_t size, uint32_t offset) {
    return lcz_load_vector(buffer, size, offset);
}

/* Bytes from `size` on read as zeros. */
TEAM_FN lcz_page_share lcz_load_share(const uint8_t *page, uint32_t size) {
    lcz_page_share share;
    if (size >= LCZ_PAGE_BYTES && lcz_misalignment(page) == 0) {
        EACH (i, LCZ_LINE_VECTORS)
            share.vectors[i] =
                __ldcg((const uint4 *)(in_global(page) + share.offset(0) + i * LCZ_LINE_BYTES));
    } else {
        EACH (i, LCZ_LINE_VECTORS)
            share.vectors[i] = lcz_load_any_vector(page, size, share.offset(i));
    }
    return share;
}

/* `left` counts from the page's start to the chunk's end. A chunk that ends with a WHOLE page has
 * its last stripe in the place of an ordinary one, and only the keys differ. `vector(i)` gives
 * those of the thread's share. Taking fewer TOGETHER makes the code shorter. */
template <bool WHOLE, uint32_t TOGETHER = LCZ_LINE_VECTORS, typename Vector>
TEAM_FN void lcz_hash_vectors(lcz_hash_state *state, uint32_t left, Vector vector) {
    /* A line holds two stripes, and each moves one word on in the secret. */
    const uint32_t second = threadIdx.x / 4 % 2, pair = threadIdx.x % 4 * 2;
    const uint4 *keys = (const uint4 *)(lcz_xxh3_keys()->words[second] + pair);
    const uint4 *last_key = left == LCZ_PAGE_BYTES && threadIdx.x >= TEAM_SIZE - 4
                                ? (const uint4 *)(lcz_xxh3_keys()->last_keys + pair)
                                : keys + LCZ_LINE_VECTORS - 1;
    const int32_t striped = (int32_t)(lcz_xxh3_stripes_end(left + (left == LCZ_PAGE_BYTES)) -
                                      lcz_page_share::offset(0));
    uint64_t even = 0, odd = 0;
#pragma unroll TOGETHER
    for (uint32_t i = 0; i < LCZ_LINE_VECTORS; i++) {
        const uint4 x = vector(i), key = *(i + 1 < LCZ_LINE_VECTORS ? keys + i : last_key);
        if (WHOLE || (int32_t)(i * LCZ_LINE_BYTES) < striped) {
            even += (uint64_t)(x.x ^ key.x) * (x.y ^ key.y) + ((uint64_t)x.w << 32 | x.z);
            odd += (uint64_t)(x.z ^ key.z) * (x.w ^ key.w) + ((uint64_t)x.y << 32 | x.x);
        }
    }
    /* Threads four apart hold halves of the same pair. Each completes one of the two. */
    state->sums[threadIdx.x / 8][pair + second] =
        (second ? odd : even) + lcz_lanes_shuffle_xor(second ? even : odd, 4);
}

template <bool WHOLE = false>
TEAM_FN void lcz_hash_share(lcz_hash_state *state, const lcz_page_share &share, uint32_t left) {
    lcz_hash_vectors<WHOLE>(state, left, [&](uint32_t i) { return share.vectors[i]; });
}

/* One warp calls this after a barrier, for the page at offset `at` of a chunk in global memory. For
 * the last page it returns the hash. Each lane carries sum number lane % 8. */
TEAM_STAGE uint64_t lcz_hash_chain(lcz_hash_state *state, const uint8_t *chunk, uint32_t at,
                                   uint32_t size) {
    team_state_is_shared(state);
    if (size <= LCZ_XXH3_SHORT_MAX)
        return lcz_xxh3_short(chunk, size);
    const uint32_t index = lcz_lane() % LCZ_XXH3_SUMS, left = size - at;
    const uint32_t blocks = (uint32_t)lcz_pieces(min_u32(left, LCZ_PAGE_BYTES), LCZ_XXH3_BLOCK);
    const uint64_t key = lcz_xxh3_scramble_key(index);
    uint64_t sum = 0, scrambled = (at ? state->carried : lcz_xxh3_keys()->starts)[index];
#pragma unroll 4
    for (uint32_t block = 0; block < blocks; block++)
        scrambled = lcz_xxh3_scramble(sum = scrambled + state->sums[block][index], key);
    if (left > LCZ_PAGE_BYTES) {
        warp_sync();
        if (lcz_lane() < LCZ_XXH3_SUMS)
            state->carried[index] = scrambled;
        return 0;
    }
    if (left < LCZ_PAGE_BYTES)
        sum += lcz_xxh3_last_term(in_global(chunk), size, index);
    uint64_t merged = lcz_xxh3_merge(sum, lcz_lanes_shuffle_xor(sum, 1), index);
    merged += lcz_lanes_shuffle_xor(merged, 2);
    merged += lcz_lanes_shuffle_xor(merged, 4);
    return lcz_xxh3_conclude(merged, size);
}

/* Hashes a whole chunk in global memory. Only the first warp gets the result. */
TEAM_FN uint64_t lcz_hash_chunk(lcz_hash_state *state, const uint8_t *chunk, uint32_t size) {
    uint64_t hash = 0;
    STRIDED_FOR (at, 0, size, LCZ_PAGE_BYTES) {
        team_sync();
        lcz_hash_share(state, lcz_load_share(chunk + at, size - at), size - at);
        team_sync();
        if (team_warp() == 0)
            hash = lcz_hash_chain(state, chunk, at, size);
    }
    return hash;
}

#endif
