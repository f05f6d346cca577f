/* Chains of equal hashes, and the copying of matches. */
#ifndef LCZ_CODEC_CUDA_GENERAL_MATCHES_CUH
#define LCZ_CODEC_CUDA_GENERAL_MATCHES_CUH

#include "codec/numeric/groups.h"
#include "codec/numeric/word.h"

/* Replaces each hash by one more than the last place before it that has the same, or by 0. One warp
 * does it, in order. */
TEAM_STAGE void link_equal_hashes(uint32_t *hashes, uint32_t count, uint32_t *heads,
                                  uint32_t head_count) {
    TEAM_FOR (i, head_count)
        heads[i] = 0;
    team_sync();
    WARP_ROUNDS (i, team_warp() == 0 ? count : 0) {
        const uint32_t hash = i < count ? hashes[i] : UINT32_MAX;
        const uint32_t peers = lcz_lanes_match_any(hash);
        const uint32_t below = peers & lcz_lanes_below();
        if (i < count)
            hashes[i] = below ? i - lcz_lane() + bit_length32(below) : heads[hash];
        warp_sync();
        if (i < count && peers >> lcz_lane() == 1)
            heads[hash] = i + 1;
        warp_sync();
    }
    team_sync();
}

/* Pointer jumping: a source within the round that starts at `first` is replaced by its own source,
 * until all are unmatched elements or lie in earlier rounds. */
TEAM_FN uint32_t follow_source(uint32_t first, uint32_t source) {
    __shared__ uint32_t sources[TEAM_SIZE];
    for (uint32_t old = UINT32_MAX; team_any(source != old);) {
        sources[TEAM_RANK] = old = source;
        team_sync();
        source = source >= first ? sources[source - first] : source;
    }
    return source;
}

#define LCZ_TEMPLATE "codec/cuda/general/matches.cuh"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH) && WIDTH >= 4

/* Returns false where a distance reaches before the start. */
TEAM_STAGE bool W(copy_matches)(WORD *elements, uint32_t count, const uint32_t *mask,
                                const uint32_t *distances) {
    uint32_t done = 0;
    bool wrong = false;
    TEAM_ROUNDS (i, count) {
        const bool matched = i < count && bit_at(mask, i);
        const uint32_t rank = team_advance(&done, matched);
        const uint32_t distance = matched ? distances[rank] : 0;
        const bool reaches = distance - 1 < i;
        const uint32_t source = follow_source(i - TEAM_RANK, i - only_if(reaches, distance));
        wrong |= matched && !reaches;
        if (source != i)
            elements[i] = elements[source];
    }
    return !team_any(wrong);
}

#endif
