/* The CUDA built-ins by which threads know and meet each other. Masks have 64 bits. */
#ifndef LCZ_TESTS_SIMT_THREADS_H
#define LCZ_TESTS_SIMT_THREADS_H

#include "tests/simt/simt.h"

#include <cstring>
#include <type_traits>

#define threadIdx (simt::place.thread)
#define blockIdx (simt::place.block)
#define warpSize (simt::place.warp_size)

/* Not macros, because cudaLaunchConfig_t has members of these names. */
extern __thread simt::Index blockDim, gridDim;

/* NOLINTBEGIN(bugprone-reserved-identifier): the names are CUDA's. */
inline void __syncthreads(int line = __builtin_LINE()) {
    simt::meet_block(false, line);
}

inline int __syncthreads_or(int vote, int line = __builtin_LINE()) {
    return simt::meet_block(vote != 0, line) != 0 ? 1 : 0;
}

inline void __nanosleep(unsigned /*nanoseconds*/) {
    simt::nap();
}

inline void __trap() {
    __builtin_trap();
}

inline void __threadfence() {
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

inline void __syncwarp(uint64_t mask) {
    simt::meet_lanes(simt::Collective::sync, mask, 0);
}

inline uint64_t __ballot_sync(uint64_t mask, int vote) {
    return simt::meet_lanes(simt::Collective::ballot, mask, vote != 0 ? 1 : 0);
}

inline int __any_sync(uint64_t mask, int vote) {
    return __ballot_sync(mask, vote) != 0 ? 1 : 0;
}

inline int __all_sync(uint64_t mask, int vote) {
    return __ballot_sync(mask, vote) == mask ? 1 : 0;
}

template <typename T> uint64_t __match_any_sync(uint64_t mask, T value) {
    return simt::meet_lanes(simt::Collective::match, mask, static_cast<uint64_t>(value));
}

namespace simt {

template <typename T> using Same = typename std::common_type<T>::type;

inline unsigned lane_within(int width) {
    return place.thread.x & static_cast<unsigned>(width - 1);
}

/* Reads lane `source` of this lane's segment; past the segment, the lane's own value. */
template <typename T> T shuffle(uint64_t mask, T value, unsigned source, int width) {
    unsigned lane = lane_within(place.warp_size);
    if (source < static_cast<unsigned>(width))
        lane = lane - lane_within(width) + source;
    uint64_t bits = 0;
    std::memcpy(&bits, &value, sizeof value);
    bits = meet_lanes(Collective::shuffle, mask, bits, lane);
    std::memcpy(&value, &bits, sizeof value);
    return value;
}

template <typename T, typename Update> T update_atomically(T *address, Update update) {
    T seen = __atomic_load_n(address, __ATOMIC_RELAXED);
    while (!__atomic_compare_exchange_n(address, &seen, update(seen), true, __ATOMIC_RELAXED,
                                        __ATOMIC_RELAXED)) {
    }
    return seen;
}

} // namespace simt

template <typename T> T __shfl_sync(uint64_t mask, T value, int source, int width) {
    return simt::shuffle(mask, value, static_cast<unsigned>(source & (width - 1)), width);
}

template <typename T> T __shfl_up_sync(uint64_t mask, T value, unsigned distance, int width) {
    return simt::shuffle(mask, value, simt::lane_within(width) - distance, width);
}

template <typename T> T __shfl_down_sync(uint64_t mask, T value, unsigned distance, int width) {
    return simt::shuffle(mask, value, simt::lane_within(width) + distance, width);
}

template <typename T> T __shfl_xor_sync(uint64_t mask, T value, int bits, int width) {
    return simt::shuffle(mask, value, simt::lane_within(width) ^ static_cast<unsigned>(bits),
                         width);
}

#define SIMT_REDUCTION(name, collective)                                                           \
    inline unsigned name(uint64_t mask, unsigned value) {                                          \
        return static_cast<unsigned>(simt::meet_lanes(simt::Collective::collective, mask, value)); \
    }
SIMT_REDUCTION(__reduce_add_sync, add)
SIMT_REDUCTION(__reduce_or_sync, bit_or)
SIMT_REDUCTION(__reduce_and_sync, bit_and)
SIMT_REDUCTION(__reduce_xor_sync, bit_xor)
SIMT_REDUCTION(__reduce_min_sync, min)
SIMT_REDUCTION(__reduce_max_sync, max)

#define SIMT_ATOMIC(name, expression)                                                              \
    template <typename T> T name(T *address, simt::Same<T> value) {                                \
        return simt::update_atomically(address,                                                    \
                                       [=]([[maybe_unused]] T old) { return expression; });        \
    }
SIMT_ATOMIC(atomicAdd, (old + value))
SIMT_ATOMIC(atomicSub, (old - value))
SIMT_ATOMIC(atomicInc, (old >= value ? 0 : old + 1))
SIMT_ATOMIC(atomicOr, (old | value))
SIMT_ATOMIC(atomicAnd, (old & value))
SIMT_ATOMIC(atomicXor, (old ^ value))
SIMT_ATOMIC(atomicMin, (old < value ? old : value))
SIMT_ATOMIC(atomicMax, (old < value ? value : old))
SIMT_ATOMIC(atomicExch, value)

template <typename T> T atomicCAS(T *address, simt::Same<T> expected, simt::Same<T> value) {
    return simt::update_atomically(address, [=](T old) { return old == expected ? value : old; });
}

/* Cache hints mean nothing here. */
#define SIMT_LOAD(name)                                                                            \
    template <typename T> T name(const T *address) {                                               \
        return *address;                                                                           \
    }
SIMT_LOAD(__ldg)
SIMT_LOAD(__ldcg)
SIMT_LOAD(__ldcs)

template <typename T> void __stcs(T *address, simt::Same<T> value) {
    *address = value;
}
/* NOLINTEND(bugprone-reserved-identifier) */

#endif
