/* The team of the GPU engine: a block. codec/README.md says what each name means. */
#ifndef LCZ_CODEC_CUDA_PRIMITIVES_TEAM_CUH
#define LCZ_CODEC_CUDA_PRIMITIVES_TEAM_CUH

#include "codec/cuda/primitives/vector.cuh"
#include "codec/numeric/arithmetic.h"
#include "codec/numeric/packed_lanes.h"

#include <math.h>
#include <string.h>

#ifdef __CUDACC__
#define TEAM_FN static __device__ __forceinline__ __attribute__((unused))
#else
#define TEAM_FN static inline __attribute__((unused))
#endif
#define TEAM_STAGE static __device__ __noinline__ __attribute__((unused))
#define TEAM_RANK threadIdx.x
#define TEAM_SIZE LCZ_BLOCK_THREADS
#define WARP_RANK lcz_lane()
#define ROLLED _Pragma("unroll 1")
#define ACROSS EACH
/* NOLINTBEGIN(bugprone-macro-parentheses): `i` is declared here. */
#define STRIDED_FOR(i, first, count, step)                                                         \
    ROLLED for (uint32_t i = (first), i##_end = (count); (i) < i##_end; (i) += (step))
/* The compiler can tell that all lanes make the same rounds here. Only then does it use a warp's
 * uniform registers, and spare each collective its test for divergence. */
#define UNIFORM_FOR(i, rank, count, step)                                                          \
    ROLLED for (uint32_t i##_base = 0, i##_end = (count), i = (rank); i##_base < i##_end;          \
                i##_base += (step), (i) += (step))
#define OUTER_FOR(i, count) _Pragma("unroll 4") for (uint32_t i = 0; (i) < (count); (i)++)
#define TEAM_FOR(i, count) STRIDED_FOR (i, TEAM_RANK, count, TEAM_SIZE)
#define TEAM_ROUNDS(i, count) UNIFORM_FOR (i, TEAM_RANK, count, TEAM_SIZE)
#define TEAM_WARPS(i, count) STRIDED_FOR (i, team_warp(), count, lcz_warp_count())
/* With the rounds counted apart, the compiler sees where there is only one. */
#define WARP_FOR(i, count)                                                                         \
    ROLLED for (uint32_t i##_base = 0, i##_end = (count), i = WARP_RANK;                           \
                i##_base < i##_end && (i) < i##_end; i##_base += LCZ_LANES, (i) += LCZ_LANES)
/* NOLINTEND(bugprone-macro-parentheses) */
#define WARP_ROUNDS(i, count) UNIFORM_FOR (i, WARP_RANK, count, LCZ_LANES)
#define WARP_SHARE(count) (((count) + LCZ_LANES - 1) / LCZ_LANES)
#define WARP_SLOT(i) ((i) / LCZ_LANES)
/* Clang 14's sanitizer crashes on an array that is not made a pointer first. */
#define TEAM_ALIGNED_TO(pointer, bytes) __builtin_assume_aligned(&*(const char *)(pointer), bytes)

enum { TEAM_RUN_BYTES = LCZ_VECTOR_BYTES, TEAM_SAMPLE = 4, WARP_SAMPLES = LCZ_LANES };
#ifdef LCZ_TEAM_THREADS
enum : uint32_t { TEAM_MOST_WARPS = LCZ_TEAM_THREADS / LCZ_LANES };
#else
enum : uint32_t { TEAM_MOST_WARPS = 32 };
#endif

/* A place in a team's buffer. A kernel that defines LCZ_TEAM_SWIZZLES has its buffers in shared
 * memory, whose addresses take one register. The eight vectors of each 128 bytes are then permuted
 * by that line's number, so that threads which each walk a line still hit different banks. */
#if defined(LCZ_TEAM_SWIZZLES) && defined(__CUDA_ARCH__)
typedef uint32_t buffer_place;
#define BUFFER_PLACE(pointer) ((buffer_place)__cvta_generic_to_shared(pointer))
#define BUFFER_POINTER(place) __cvta_shared_to_generic(place)
#else
typedef uintptr_t buffer_place;
#define BUFFER_PLACE(pointer) ((buffer_place)(pointer))
#define BUFFER_POINTER(place) ((void *)(place)) /* NOLINT(performance-no-int-to-ptr) */
#endif

TEAM_FN buffer_place swizzled(buffer_place place) {
#ifdef LCZ_TEAM_SWIZZLES
    place ^= place >> 3 & 0x70;
#endif
    return place;
}

/* The value at a multiple of its size, which is at most 16. */
template <typename T> TEAM_FN T &buffer_at(buffer_place place) {
    return *(T *)BUFFER_POINTER(swizzled(place));
}

template <typename T> TEAM_FN T &buffer_at(const void *buffer, uint32_t offset) {
    return buffer_at<T>(BUFFER_PLACE(buffer) + offset);
}

/* Vector number `index` from `offset` on, which is a multiple of all vectors up to that one. */
TEAM_FN uint4 &vector_at(const void *buffer, uint32_t offset, uint32_t index) {
#ifdef LCZ_TEAM_SWIZZLES
    return *(uint4 *)BUFFER_POINTER(swizzled(BUFFER_PLACE(buffer) + offset) ^
                                    index * LCZ_VECTOR_BYTES);
#else
    return buffer_at<uint4>(buffer, offset + index * LCZ_VECTOR_BYTES);
#endif
}

TEAM_FN const uint8_t *team_buffer_at(const void *buffer, uint32_t offset) {
    return &buffer_at<uint8_t>(buffer, offset);
}

TEAM_FN bool team_can_access(const uint8_t *at, uint32_t width) {
    return (uintptr_t)at % width == 0;
}

/* The launch's dynamic shared memory, aligned to the swizzle's period. */
template <typename T> TEAM_FN T *team_shared() {
#ifdef LCZ_SIMT
    return (T *)simt::dynamic_shared();
#else
    extern __shared__ __align__(1024) uint8_t lcz_shared_bytes[];
    return (T *)lcz_shared_bytes;
#endif
}

/* These two tell the compiler which memory a pointer leads to. nvcc 13.0 takes an assumption of
 * __isShared for false once it knows the address, and deletes the code after it. */
template <typename T> TEAM_FN void team_state_is_shared([[maybe_unused]] T *&state) {
#ifdef __CUDA_ARCH__
    state = (T *)__cvta_shared_to_generic((uint32_t)__cvta_generic_to_shared(state));
#endif
}

template <typename T> TEAM_FN T *in_global(T *buffer) {
#ifdef __CUDA_ARCH__
    __builtin_assume(__isGlobal(buffer));
#endif
    return buffer;
}

/* A value that all lanes have, in a way that shows the compiler so. */
TEAM_FN uint32_t team_agreed(uint32_t value) {
#ifdef __CUDA_ARCH__
    value = lcz_lanes_shuffle(value, 0);
#endif
    return value;
}

TEAM_FN uint32_t team_warp() {
    return team_agreed(lcz_warp_index());
}

/* A macro, so that the emulator can tell one barrier from another by its line. */
#define team_sync() __syncthreads()

TEAM_FN bool team_any(bool vote) {
    return team_agreed((uint32_t)__syncthreads_or(vote)) != 0;
}

TEAM_FN uint32_t warp_advance(uint32_t *done, uint32_t amount) {
    const uint32_t before = *done + warp_inclusive_sum(amount) - amount;
    *done += warp_sum(amount);
    return before;
}

/* Each warp hands in its last lane's `count` parts, up to four, and each lane gets those of the
 * warp with its number, or zeros. Every collective of a team rests on this: with CUB's block scan,
 * pages decode 2 to 3% slower. */
TEAM_FN void exchange_parts(uint32_t *parts, uint32_t count) {
    __shared__ uint32_t rows[4][TEAM_MOST_WARPS];
    if (lcz_lane() == LCZ_LANES - 1) {
        EACH (i, count)
            rows[i][lcz_warp_index()] = parts[i];
    }
    team_sync();
    EACH (i, count)
        parts[i] = lcz_lane() < lcz_warp_count() ? rows[i][lcz_lane()] : 0;
    team_sync();
}

/* What the warps before this one handed in. */
TEAM_FN uint32_t parts_before(uint32_t part) {
    return warp_sum(lcz_lane() < lcz_warp_index() ? part : 0);
}

template <typename Reduce>
TEAM_FN void team_reduce(uint32_t *values, uint32_t count, Reduce reduce) {
    EACH (i, count)
        values[i] = reduce(values[i]);
    EACH (batch, (count + 3) / 4)
        exchange_parts(values + 4 * batch, min_u32(count - 4 * batch, 4));
    EACH (i, count)
        values[i] = reduce(values[i]);
}

TEAM_FN void team_sums(uint32_t *values, uint32_t count) {
    team_reduce(values, count, [](uint32_t x) { return warp_sum(x); });
}

TEAM_FN void team_maxima(uint32_t *values, uint32_t count) {
    team_reduce(values, count, [](uint32_t x) { return warp_max(x); });
}

TEAM_FN uint64_t team_or(uint64_t bits) {
    uint32_t halves[2] = {(uint32_t)bits, (uint32_t)(bits >> 32)};
    team_reduce(halves, 2, [](uint32_t x) { return warp_or(x); });
    return (uint64_t)halves[1] << 32 | halves[0];
}

/* Several prefix sums at once. Each amount is replaced by what came before it. */
template <uint32_t COUNT> TEAM_FN void team_advance_all(uint32_t *done, uint32_t *amounts) {
    uint32_t parts[COUNT];
    EACH (i, COUNT) {
        parts[i] = warp_inclusive_sum(amounts[i]);
        amounts[i] = done[i] + parts[i] - amounts[i];
    }
    exchange_parts(parts, COUNT);
    EACH (i, COUNT) {
        amounts[i] += parts_before(parts[i]);
        done[i] += warp_sum(parts[i]);
    }
}

TEAM_FN uint32_t team_advance(uint32_t *done, uint32_t amount) {
    team_advance_all<1>(done, &amount);
    return amount;
}

/* Sums of 64 bits go in three pieces, which the warps' instructions can take. */
TEAM_FN uint64_t team_advance(uint64_t *done, uint64_t amount) {
    uint32_t pieces[3] = {(uint16_t)amount, (uint32_t)amount >> 16, (uint32_t)(amount >> 32)};
    uint32_t totals[3] = {0, 0, 0};
    uint64_t before = *done;
    team_advance_all<3>(totals, pieces);
    EACH (i, 3) {
        before += (uint64_t)pieces[i] << 16 * i;
        *done += (uint64_t)totals[i] << 16 * i;
    }
    return before;
}

TEAM_FN uint32_t team_add(uint32_t *sum, uint32_t amount) {
    return atomicAdd(sum, amount);
}

TEAM_FN void team_lower(uint32_t *least, uint32_t value) {
    atomicMin(least, value);
}

TEAM_FN uint32_t team_set_bits(uint32_t *word, uint32_t bits) {
    return atomicOr(word, bits);
}

TEAM_FN void team_copy(uint8_t *to, const uint8_t *from, uint32_t size) {
    TEAM_FOR (i, size)
        to[i] = from[i];
}

TEAM_FN void warp_copy(uint8_t *__restrict to, const uint8_t *__restrict from, uint32_t size) {
#pragma unroll 4
    for (uint32_t i = WARP_RANK; i < size; i += LCZ_LANES)
        to[i] = from[i];
}

TEAM_FN void copy_header(void *to, const void *from, uint32_t size) {
    memcpy(TEAM_ALIGNED_TO(to, 4), TEAM_ALIGNED_TO(from, 4), size);
}

/* A warp copies a struct of whole words. */
template <typename T> TEAM_FN void warp_assign(T *to, const T *from) {
    uint32_t words[WARP_SHARE(sizeof(T) / 4)];
    EACH (round, WARP_SHARE(sizeof(T) / 4))
        copy_header(
            &words[round],
            (const uint32_t *)from + min_u32(round * LCZ_LANES + lcz_lane(), sizeof(T) / 4 - 1), 4);
    EACH (round, WARP_SHARE(sizeof(T) / 4)) {
        if (round * LCZ_LANES + lcz_lane() < sizeof(T) / 4)
            copy_header((uint32_t *)to + round * LCZ_LANES + lcz_lane(), &words[round], 4);
    }
}

/* Reads the three words around the eight bytes. */
TEAM_FN uint64_t load_window(const uint8_t *at) {
    const uint32_t skip = (uint32_t)((uintptr_t)at % 4);
    const uint32_t *words = (const uint32_t *)(at - skip);
    return (uint64_t)__funnelshift_r(words[1], words[2], 8 * skip) << 32 |
           __funnelshift_r(words[0], words[1], 8 * skip);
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
