/* The team of the GPU engine: a block. codec/pipeline/README.md says what each name means. */
#ifndef LCZ_CODEC_CUDA_STAGES_TEAM_CUH
#define LCZ_CODEC_CUDA_STAGES_TEAM_CUH

#include "codec/cuda/block.cuh"
#include "codec/cuda/stages/spaces.cuh"
#include "codec/cuda/stages/steps.cuh"
#include "codec/cuda/work.cuh"
#include "codec/pipeline/packed_lanes.h"
#include "codec/pipeline/team_state.h"

#include <math.h>
#include <string.h>

#define TEAM_STAGE static __device__ __noinline__ __attribute__((unused))
#define TEAM_STEP TEAM_FN
#define TEAM_RANK threadIdx.x
#define TEAM_SIZE LCZ_BLOCK_THREADS
#define TEAM_WARPS (TEAM_SIZE / LCZ_LANES)
#define PART_RANK lcz_lane()
#define ROLLED _Pragma("unroll 1")
#define STRIDED_FOR(i, first, count, step)                                                         \
    ROLLED for (uint32_t i = (first), i##_end = (count); (i) < i##_end; (i) += (step))
#define TEAM_FOR(i, count) STRIDED_FOR (i, TEAM_RANK, count, TEAM_SIZE)
/* NOLINTBEGIN(bugprone-macro-parentheses): `i` is declared here. */
#define TEAM_FOR_BYTES(i, count)                                                                   \
    TEAM_FOR (i##_word, ((count) + 3) / 4)                                                         \
        EACH (i##_byte, 4)                                                                         \
            if (const uint32_t i = 4 * i##_word + i##_byte; (i) < (count))
/* The compiler can tell that all lanes make the same rounds here. Only then does it use a warp's
 * uniform registers, and spare each collective its test for divergence. */
#define UNIFORM_FOR(i, rank, count, step)                                                          \
    ROLLED for (uint32_t i##_base = 0, i##_end = (count), i = (rank); i##_base < i##_end;          \
                i##_base += (step), (i) += (step))
#define TEAM_ROUNDS(i, count) UNIFORM_FOR (i, TEAM_RANK, count, TEAM_SIZE)
#define TEAM_PARTS(i, count) STRIDED_FOR (i, team_part(), count, TEAM_WARPS)
#define PART_FOR(i, count) STRIDED_FOR (i, PART_RANK, count, LCZ_LANES)
#define PART_ROUNDS(i, count) UNIFORM_FOR (i, PART_RANK, count, LCZ_LANES)
/* TEAM_ROUNDS from the last round to the first. `count` is not zero. */
#define TEAM_ROUNDS_BACK(i, count)                                                                 \
    ROLLED for (uint32_t i##_base = ((count)-1) / TEAM_SIZE * TEAM_SIZE, i = i##_base + TEAM_RANK; \
                (int32_t)i##_base >= 0; i##_base -= TEAM_SIZE, (i) -= TEAM_SIZE)
/* NOLINTEND(bugprone-macro-parentheses) */
/* The runs of a group. Unrolling them all would crowd the instruction cache. */
#define EACH_RUN(i) _Pragma("unroll 2") for (uint32_t i = 0; (i) < LCZ_GROUP / RUN; (i)++)
#define PART_SHARE(count) (((count) + LCZ_LANES - 1) / LCZ_LANES)
#define PART_SLOT(i) ((i) / LCZ_LANES)
#define AT(elements, index) (*element_at(elements, index))
#define RUN_BATCH (WIDTH == 8 ? 8U : 16U)
#define RUN ((uint32_t)(LCZ_VECTOR_BYTES / WIDTH))

enum {
    TEAM_SAMPLE = 4,
    PART_SAMPLES = LCZ_LANES,
    TEAM_MAX_WARPS = LCZ_MAX_BLOCK_THREADS / LCZ_LANES
};

template <typename T> TEAM_FN T *element_at(T *elements, uint32_t index) {
    return (T *)((const uint8_t *)elements + lcz_swizzle(index * (uint32_t)sizeof(T)));
}

/* A value that all lanes have, in a way that shows the compiler so. */
TEAM_FN uint32_t team_agreed(uint32_t value) {
#ifdef __CUDA_ARCH__
    return lcz_lanes_shuffle(value, 0);
#else
    return value;
#endif
}

TEAM_FN uint32_t team_part() {
    return team_agreed(lcz_warp_index());
}

TEAM_FN void team_sync() {
    __syncthreads();
}

/* Keeps one thread's accesses of different types to the same bytes in order. */
TEAM_FN void keep_order() {
    asm volatile("" ::: "memory");
}

/* Where warps leave their parts of a collective. */
struct warp_parts {
    uint32_t rows[4][TEAM_MAX_WARPS];
};

TEAM_FN warp_parts *team_parts() {
    __shared__ warp_parts parts;
    return &parts;
}

TEAM_FN void leave_part(uint32_t row, uint32_t value) {
    team_parts()->rows[row][lcz_warp_index()] = value;
}

/* Each lane gets the part of the warp with its number, or zero. */
TEAM_FN uint32_t fetch_part(uint32_t row) {
    return lcz_lane() < TEAM_WARPS ? team_parts()->rows[row][lcz_lane()] : 0;
}

/* Zero must be neutral. */
template <typename Reduce>
TEAM_FN void team_reduce(uint32_t *values, uint32_t count, Reduce reduce) {
    EACH (batch, (count + 3) / 4) {
        EACH (row, 4) {
            uint32_t part = 4 * batch + row < count ? reduce(values[4 * batch + row]) : 0;
            if (4 * batch + row < count && lcz_lane() == 0)
                leave_part(row, part);
        }
        team_sync();
        EACH (row, 4) {
            if (4 * batch + row < count)
                values[4 * batch + row] = reduce(fetch_part(row));
        }
        team_sync();
    }
}

TEAM_FN bool team_any(bool vote) {
    return team_agreed((uint32_t)__syncthreads_or(vote)) != 0;
}

TEAM_FN void team_sums(uint32_t *values, uint32_t count) {
    team_reduce(values, count, [](uint32_t x) { return lcz_lanes_add(x); });
}

TEAM_FN void team_maxima(uint32_t *values, uint32_t count) {
    team_reduce(values, count, [](uint32_t x) { return lcz_lanes_max(x); });
}

TEAM_FN uint64_t team_or(uint64_t bits) {
    uint32_t halves[2] = {(uint32_t)bits, (uint32_t)(bits >> 32)};
    team_reduce(halves, 2, [](uint32_t x) { return lcz_lanes_or(x); });
    return (uint64_t)halves[1] << 32 | halves[0];
}

TEAM_FN uint32_t part_sum(uint32_t value) {
    return lcz_lanes_add(value);
}

TEAM_FN uint32_t part_min(uint32_t value) {
    return lcz_lanes_min(value);
}

TEAM_FN uint32_t part_advance(uint32_t *done, uint32_t amount) {
    const uint32_t before = *done + lcz_lanes_inclusive_sum(amount) - amount;
    *done += lcz_lanes_add(amount);
    return before;
}

/* `done` plus the parts of the lower warps. Adds all parts to `done`. */
TEAM_FN uint32_t advance_by_parts(uint32_t *done, uint32_t part) {
    uint32_t before = *done + lcz_lanes_add(lcz_lane() < lcz_warp_index() ? part : 0);
    *done += lcz_lanes_add(part);
    return before;
}

TEAM_FN uint32_t team_advance(uint32_t *done, uint32_t amount) {
    const uint32_t inclusive = lcz_lanes_inclusive_sum(amount);
    if (lcz_lane() == LCZ_LANES - 1)
        leave_part(0, inclusive);
    team_sync();
    const uint32_t part = fetch_part(0);
    team_sync();
    return advance_by_parts(done, part) + inclusive - amount;
}

/* The warps' parts are added in three pieces, which the reduction instruction can take. */
TEAM_FN uint64_t team_advance64(uint64_t *done, uint64_t amount) {
    const uint64_t inclusive = lcz_lanes_inclusive_sum(amount);
    if (lcz_lane() == LCZ_LANES - 1) {
        leave_part(0, (uint32_t)inclusive);
        leave_part(1, (uint32_t)(inclusive >> 32));
    }
    team_sync();
    const uint32_t pieces[3] = {fetch_part(0) & 0xFFFF, fetch_part(0) >> 16, fetch_part(1)};
    team_sync();
    uint64_t before = *done + inclusive - amount;
    EACH (i, 3) {
        uint32_t total = 0;
        before += (uint64_t)advance_by_parts(&total, pieces[i]) << 16 * i;
        *done += (uint64_t)total << 16 * i;
    }
    return before;
}

TEAM_FN uint32_t team_increment(uint32_t *counter) {
    return atomicAdd(counter, 1U);
}

TEAM_FN void team_add(uint32_t *sum, uint32_t amount) {
    atomicAdd(sum, amount);
}

TEAM_FN void team_lower(uint32_t *least, uint32_t value) {
    atomicMin(least, value);
}

TEAM_FN uint32_t team_set_bits(uint32_t *word, uint32_t bits) {
    return atomicOr(word, bits);
}

TEAM_FN void team_copy(uint8_t *to, const uint8_t *from, uint32_t size) {
    constexpr uint32_t BATCH = 4;
    STRIDED_FOR (first, TEAM_RANK, size, BATCH * TEAM_SIZE) {
        uint8_t bytes[BATCH];
        EACH (i, BATCH)
            bytes[i] = from[min_u32(first + i * TEAM_SIZE, size - 1)];
        EACH (i, BATCH) {
            if (first + i * TEAM_SIZE < size)
                to[first + i * TEAM_SIZE] = bytes[i];
        }
    }
}

/* Whole aligned vectors. */
TEAM_FN void part_copy(uint8_t *to, const uint8_t *from, uint32_t size) {
    lcz_each_vector<8>({lcz_lane(), LCZ_LANES}, far_pointer(from), size,
                       [=](uint32_t at, uint4 vector) { *(uint4 *)(to + at) = vector; });
}

TEAM_FN void copy_header(void *to, const void *from, uint32_t size) {
    typedef uint32_t any_word __attribute__((may_alias));
    EACH (i, size / 4)
        ((any_word *)to)[i] = ((const any_word *)from)[i];
}

TEAM_FN uint32_t load_u32(const uint8_t *at) {
    return *(const uint32_t *)at;
}

TEAM_FN uint64_t load_u64(const uint8_t *at) {
    return *(const uint64_t *)at;
}

TEAM_FN void store_u32(uint8_t *at, uint32_t value) {
    *(uint32_t *)at = value;
}

TEAM_FN void store_u64(uint8_t *at, uint64_t value) {
    *(uint64_t *)at = value;
}

/* Reads the three words around the eight bytes. */
TEAM_FN uint64_t load_window(const uint8_t *at) {
    const uint32_t skip = (uint32_t)((uintptr_t)at % 4);
    const uint32_t *words = (const uint32_t *)(at - skip);
    return (uint64_t)__funnelshift_r(words[1], words[2], 8 * skip) << 32 |
           __funnelshift_r(words[0], words[1], 8 * skip);
}

TEAM_FN uint8_t *team_set_memory(lcz_team *team) {
    return team->spare;
}

/* For the lags `lag` to `lag` + 3: the sum of absolute differences of `count` probes of 32 bytes,
 * `spacing` apart, with the bytes that far before them. `lag` is a multiple of 4, so all four come
 * from the same nine words. */
TEAM_FN void lag_distances(const uint8_t *probes, uint32_t spacing, uint32_t count, uint32_t lag,
                           uint32_t *sums) {
    EACH (i, 4)
        sums[i] = 0;
    ROLLED for (uint32_t probe = 0; probe < count; probe++, probes += spacing) {
        const uint4 low = *(const uint4 *)probes;
        const uint4 high = *(const uint4 *)(probes + 16);
        const uint32_t own[8] = {low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w};
        const uint32_t *earlier = (const uint32_t *)(probes - lag) - 1;
        EACH (word, 8) {
            EACH (i, 4)
                sums[i] += packed_sad(own[word],
                                      __funnelshift_l(earlier[word], earlier[word + 1], 8 * i), 8);
        }
    }
}

#endif
