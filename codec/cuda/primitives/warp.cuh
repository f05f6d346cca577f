/* Collectives on a warp. That is 32 consecutive threads, its lanes, even where the hardware's has
 * 64. All 32 must make each call together. Blocks are one-dimensional. */
#ifndef LCZ_CODEC_CUDA_PRIMITIVES_WARP_CUH
#define LCZ_CODEC_CUDA_PRIMITIVES_WARP_CUH

#include "codec/cuda/tuning.cuh"

#include <cuda_runtime.h>
#include <stdint.h>

#define LCZ_DEVICE static __device__ __forceinline__

enum : uint32_t { LCZ_LANES = 32 };

/* A kernel that defines LCZ_TEAM_THREADS first gets its strides as constants. */
#ifdef LCZ_TEAM_THREADS
#define LCZ_BLOCK_THREADS ((uint32_t)(LCZ_TEAM_THREADS))
#else
#define LCZ_BLOCK_THREADS blockDim.x
#endif

#ifdef LCZ_SIMT
typedef uint64_t lcz_hardware_mask;
#define LCZ_HARDWARE_WARP ((uint32_t)warpSize)
#else
typedef uint32_t lcz_hardware_mask;
#define LCZ_HARDWARE_WARP 32U
#endif

LCZ_DEVICE uint32_t lcz_lane() {
    return threadIdx.x % LCZ_LANES;
}

LCZ_DEVICE uint32_t lcz_warp_index() {
    return threadIdx.x / LCZ_LANES;
}

LCZ_DEVICE uint32_t lcz_warp_count() {
    return LCZ_BLOCK_THREADS / LCZ_LANES;
}

/* The bits of a ballot that belong to lower lanes. */
LCZ_DEVICE uint32_t lcz_lanes_below() {
    return (1U << lcz_lane()) - 1;
}

/* Where these lanes start in the hardware's warp. */
LCZ_DEVICE uint32_t lcz_lanes_base() {
    return threadIdx.x & (LCZ_HARDWARE_WARP - LCZ_LANES);
}

LCZ_DEVICE lcz_hardware_mask lcz_lanes_mask() {
    return (lcz_hardware_mask)0xFFFFFFFFU << lcz_lanes_base();
}

/* Also orders the lanes' memory accesses, which the other collectives do not. */
LCZ_DEVICE void warp_sync() {
    __syncwarp(lcz_lanes_mask());
}

LCZ_DEVICE uint32_t lcz_lanes_ballot(bool vote) {
    return (uint32_t)(__ballot_sync(lcz_lanes_mask(), vote) >> lcz_lanes_base());
}

LCZ_DEVICE bool lcz_lanes_any(bool vote) {
    return __any_sync(lcz_lanes_mask(), vote) != 0;
}

/* The lanes that hold the same value as this one. */
template <typename T> LCZ_DEVICE uint32_t lcz_lanes_match_any(T value) {
    return (uint32_t)(__match_any_sync(lcz_lanes_mask(), value) >> lcz_lanes_base());
}

/* The value of lane `source` modulo 32. */
template <typename T> LCZ_DEVICE T lcz_lanes_shuffle(T value, uint32_t source) {
    return (T)__shfl_sync(lcz_lanes_mask(), value, (int)source, LCZ_LANES);
}

template <typename T> LCZ_DEVICE T lcz_lanes_shuffle_xor(T value, uint32_t bits) {
    return (T)__shfl_xor_sync(lcz_lanes_mask(), value, (int)bits, LCZ_LANES);
}

/* The shuffle itself tells which lanes have one below them. CUB's scan makes the same instructions,
 * but its headers take seconds to compile, for each kernel. */
LCZ_DEVICE uint32_t warp_inclusive_sum(uint32_t value) {
#pragma unroll
    for (uint32_t distance = 1; distance < LCZ_LANES; distance *= 2) {
#ifdef __CUDA_ARCH__
        asm volatile("{.reg .u32 sum; .reg .pred any; shfl.sync.up.b32 sum|any, %0, %1, 0, -1;"
                     "@any add.u32 sum, sum, %0; mov.u32 %0, sum;}"
                     : "+r"(value)
                     : "r"(distance));
#else
        const uint32_t below = __shfl_up_sync(lcz_lanes_mask(), value, distance, LCZ_LANES);
        value += lcz_lane() >= distance ? below : 0;
#endif
    }
    return value;
}

/* Every lane gets the result of this and of the reductions below. */
template <typename T, typename Combine> LCZ_DEVICE T lcz_lanes_reduce(T value, Combine combine) {
#pragma unroll
    for (uint32_t bits = LCZ_LANES / 2; bits > 0; bits /= 2)
        value = (T)combine(value, lcz_lanes_shuffle_xor(value, bits));
    return value;
}

/* Newer GPUs have an instruction for each. */
#if defined(LCZ_SIMT) || __CUDA_ARCH__ >= 800
#define LCZ_REDUCE(value, instruction, combined) instruction(lcz_lanes_mask(), value)
#else
#define LCZ_REDUCE(value, instruction, combined)                                                   \
    lcz_lanes_reduce(value, [](uint32_t a, uint32_t b) { return combined; })
#endif

LCZ_DEVICE uint32_t warp_sum(uint32_t value) {
    return LCZ_REDUCE(value, __reduce_add_sync, a + b);
}

LCZ_DEVICE uint32_t warp_or(uint32_t value) {
    return LCZ_REDUCE(value, __reduce_or_sync, a | b);
}

LCZ_DEVICE uint32_t warp_min(uint32_t value) {
    return LCZ_REDUCE(value, __reduce_min_sync, a < b ? a : b);
}

LCZ_DEVICE uint32_t warp_max(uint32_t value) {
    return LCZ_REDUCE(value, __reduce_max_sync, a < b ? b : a);
}

#endif
