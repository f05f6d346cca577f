/* The shape of a block of the lean kernels. It holds a chunk in shared memory, and for packing and
 * unpacking in its registers, so that the payload can take the same shared memory. */
#ifndef LCZ_CODEC_CUDA_LEAN_MEMORY_CUH
#define LCZ_CODEC_CUDA_LEAN_MEMORY_CUH

#define LCZ_TEAM_THREADS 256
#include "codec/cuda/payload_check.cuh"
#include "codec/cuda/routes.cuh"
#include "codec/cuda/stages/pipeline.cuh"
#include "codec/cuda/workspace.cuh"

enum : uint32_t {
    LEAN_CHUNK_BYTES = 64 << 10,
    LEAN_BLOCKS_PER_SM = 2,
    LEAN_GROUPS = LEAN_CHUNK_BYTES / LCZ_GROUP,
    LEAN_FRONT_BYTES = 2048,
    LEAN_PASS_BYTES = LCZ_TEAM_THREADS * LCZ_VECTOR_BYTES,
};

/* The lines that a thread holds, and the number of the one for a round. */
#define LEAN_ROUNDS (LEAN_CHUNK_BYTES / (LCZ_TEAM_THREADS * LINE_ELEMENTS * WIDTH))
#define LEAN_LINE(round) ((round)*TEAM_SIZE + TEAM_RANK)

struct alignas(LCZ_LINE_BYTES) lean_memory {
    uint8_t work[LEAN_CHUNK_BYTES + LCZ_WORK_SLACK_BYTES];
    uint8_t front[LEAN_FRONT_BYTES]; /* a payload's headers and levels, not swizzled */
    uint8_t levels[LEAN_GROUPS];
    uint64_t sums[LEAN_CHUNK_BYTES / LCZ_XXH3_BLOCK * LCZ_XXH3_SUMS];
};

/* The vector that is `pass` whole passes of the block after `first`. A pass is a multiple of the
 * swizzle's period, so that the address is found once. */
TEAM_FN uint4 &pass_vector(uint8_t *work, uint32_t first, uint32_t pass) {
    return *(uint4 *)(work + lcz_swizzle(first) + pass * LEAN_PASS_BYTES);
}

/* Calls `use(offset, vector)` on the vectors below `size`, from this thread's `first` on. */
template <typename Use>
TEAM_FN void each_work_vector(uint8_t *work, uint32_t first, uint32_t size, Use use) {
#pragma unroll 4
    for (uint32_t at = first, pass = 0; at < size; at += LEAN_PASS_BYTES, pass++)
        use(at, pass_vector(work, first, pass));
}

/* Replaces each vector below `size`, and some after it, by `change(vector, is_below)`. */
template <uint32_t BATCH, typename Change>
TEAM_FN void change_vectors(uint8_t *work, uint32_t size, Change change) {
    const uint32_t first = TEAM_RANK * LCZ_VECTOR_BYTES;
    STRIDED_FOR (pass, 0, (size + LEAN_PASS_BYTES - 1) / LEAN_PASS_BYTES, BATCH) {
        uint4 vectors[BATCH];
        EACH (i, BATCH)
            vectors[i] = pass_vector(work, first, pass + i);
        EACH (i, BATCH)
            pass_vector(work, first, pass + i) =
                change(vectors[i], first + (pass + i) * LEAN_PASS_BYTES < size);
    }
}

#endif
