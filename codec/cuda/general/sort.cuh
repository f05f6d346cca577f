/* Radix sort by a block. */
#ifndef LCZ_CODEC_CUDA_GENERAL_SORT_CUH
#define LCZ_CODEC_CUDA_GENERAL_SORT_CUH

#include "codec/numeric/word.h"

#define LCZ_TEMPLATE "codec/cuda/general/sort.cuh"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

/* One stable pass. Each of the 8 warps owns a slice of the keys and a row of counters. */
TEAM_FN void W(sort_digit)(uint32_t (*digits)[256], const WORD *keys, WORD *sorted, uint32_t count,
                           uint32_t shift) {
    const uint32_t warps = lcz_warp_count();
    const uint32_t slice = round_up((count + warps - 1) / warps, LCZ_LANES);
    const uint32_t first = lcz_warp_index() * slice;
    const uint32_t end = min_u32(first + slice, count);
    uint32_t *own = digits[lcz_warp_index()];
    TEAM_FOR (i, warps * 256)
        digits[i / 256][i % 256] = 0;
    team_sync();
    STRIDED_FOR (i, first + lcz_lane(), end, LCZ_LANES)
        atomicAdd(&own[keys[i] >> shift & 255], 1U);
    team_sync();
    uint32_t done = 0;
    TEAM_ROUNDS (digit, 256) {
        uint32_t total = 0;
        EACH (warp, warps)
            total += digits[warp][digit];
        uint32_t at = team_advance(&done, total);
        EACH (warp, warps) {
            const uint32_t size = digits[warp][digit];
            digits[warp][digit] = at;
            at += size;
        }
    }
    team_sync();
    WARP_ROUNDS (i, minus_or_zero(end, first)) {
        const bool real = first + i < end;
        const WORD key = real ? keys[first + i] : 0;
        const uint32_t digit = (uint32_t)(key >> shift & 255);
        const uint32_t peers = lcz_lanes_match_any(real ? digit : 256);
        const uint32_t at = own[digit] + count_bits(peers & lcz_lanes_below());
        warp_sync();
        if (real)
            sorted[at] = key;
        if (real && peers >> lcz_lane() == 1)
            own[digit] = at + 1;
        warp_sync();
    }
    team_sync();
}

/* Returns whichever of the two arrays ends up sorted. */
TEAM_STAGE WORD *W(sort)(uint32_t (*digits)[256], WORD *keys, WORD *other, uint32_t count) {
    uint64_t varying = 0;
    TEAM_FOR (i, count)
        varying |= (WORD)(keys[i] ^ keys[0]);
    varying = team_or(varying);
    ROLLED for (uint32_t shift = trailing_zeros64(varying); shift < BITS; shift += 8) {
        if (!(varying >> shift & 255))
            continue;
        W(sort_digit)(digits, keys, other, count, shift);
        WORD *sorted = other;
        other = keys;
        keys = sorted;
    }
    return keys;
}

#endif
