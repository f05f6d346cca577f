/* Collectives on a whole block. Its size is known only at run time, which rules out CUB's. */
#ifndef LCZ_CODEC_CUDA_BLOCK_CUH
#define LCZ_CODEC_CUDA_BLOCK_CUH

#include "codec/cuda/warp.cuh"

enum : uint32_t { LCZ_MAX_BLOCK_THREADS = 1024 };

/* The launch's dynamic shared memory, aligned to 128 bytes. */
LCZ_DEVICE uint8_t *lcz_dynamic_shared() {
#ifdef LCZ_SIMT
    return simt::dynamic_shared();
#else
    extern __shared__ __align__(128) uint8_t lcz_shared_bytes[];
    return lcz_shared_bytes;
#endif
}

/* Lives in shared memory, and needs no initialising. */
struct lcz_scan_state {
    uint64_t warp_sums[LCZ_MAX_BLOCK_THREADS / LCZ_LANES];
};

/* Gives every thread the combination of all values; `lanes` is a reduction such as lcz_lanes_max
 * and `identity` its neutral value. `state` is free afterwards. */
template <typename T, typename Lanes>
LCZ_DEVICE T lcz_block_reduce(lcz_scan_state *state, T value, T identity, Lanes lanes) {
    value = lanes(value);
    if (lcz_lane() == 0)
        state->warp_sums[lcz_warp_index()] = value;
    __syncthreads();
    value = lanes(lcz_lane() < lcz_warp_count() ? (T)state->warp_sums[lcz_lane()] : identity);
    __syncthreads();
    return value;
}

template <typename T> LCZ_DEVICE T lcz_block_sum(lcz_scan_state *state, T value) {
    return lcz_block_reduce(state, value, (T)0, [](T each) { return lcz_lanes_add(each); });
}

#endif
