/* Template: sorting by a block: a network in shared memory for few keys, and else by radix. */

TEAM_FN void W(sort_by_network)(lcz_team *team, WORD *keys, uint32_t count) {
    WORD *near = (WORD *)&team->side;
    const uint32_t size = 1U << bit_length32(count - 1);
    TEAM_FOR (i, size)
        near[i] = i < count ? keys[i] : (WORD) ~(WORD)0;
    team_sync();
    ROLLED for (uint32_t merged = 2; merged <= size; merged *= 2) {
        ROLLED for (uint32_t gap = merged / 2; gap > 0; gap /= 2) {
            TEAM_FOR (pair, size / 2) {
                const uint32_t low = 2 * pair - (pair & (gap - 1));
                const WORD a = near[low];
                const WORD b = near[low + gap];
                if ((a > b) == !(low & merged))
                    near[low] = b, near[low + gap] = a;
            }
            /* A warp's 32 pairs cover the same 64 keys at every gap up to 32. */
            if (gap > LCZ_LANES || (gap == 1 && merged >= 2 * LCZ_LANES))
                team_sync();
            else
                lcz_lanes_sync();
        }
    }
    team_sync();
    TEAM_FOR (i, count)
        keys[i] = near[i];
    team_sync();
}

/* One stable pass. Each of up to 8 warps owns a slice of the keys and a row of counters. */
TEAM_FN void W(sort_digit)(lcz_team *team, const WORD *keys, WORD *sorted, uint32_t count,
                           uint32_t shift) {
    constexpr uint32_t BATCH = 4;
    uint32_t(*digits)[256] = team->side.digits;
    const uint32_t warps = min_u32(TEAM_WARPS, 8);
    const uint32_t slice = round_up((count + warps - 1) / warps, LCZ_LANES);
    const uint32_t first = lcz_warp_index() * slice;
    const uint32_t end = lcz_warp_index() < warps ? min_u32(first + slice, count) : 0;
    uint32_t *own = digits[lcz_warp_index() % 8];
    TEAM_FOR (i, warps * 256)
        digits[i / 256][i % 256] = 0;
    team_sync();
#pragma unroll 4
    for (uint32_t i = first + lcz_lane(); i < end; i += LCZ_LANES)
        atomicAdd(&own[keys[i] >> shift & 255], 1U);
    team_sync();
    uint32_t done = 0;
    TEAM_ROUNDS (digit, 256) {
        uint32_t total = 0;
        for (uint32_t warp = 0; warp < warps && digit < 256; warp++)
            total += digits[warp][digit];
        uint32_t at = team_advance(&done, total);
        for (uint32_t warp = 0; warp < warps && digit < 256; warp++) {
            const uint32_t size = digits[warp][digit];
            digits[warp][digit] = at;
            at += size;
        }
    }
    team_sync();
    STRIDED_FOR (start, first, end, BATCH * LCZ_LANES) {
        WORD batch[BATCH];
        EACH (i, BATCH)
            batch[i] = keys[min_u32(start + i * LCZ_LANES + lcz_lane(), end - 1)];
        EACH (i, BATCH) {
            const bool real = start + i * LCZ_LANES + lcz_lane() < end;
            const uint32_t digit = (uint32_t)(batch[i] >> shift & 255);
            const uint32_t peers = lcz_lanes_match_any(real ? digit : 256);
            const uint32_t at = own[digit] + count_bits(peers & lcz_lanes_below());
            lcz_lanes_sync();
            if (real)
                sorted[at] = batch[i];
            if (real && peers >> lcz_lane() == 1)
                own[digit] = at + 1;
            lcz_lanes_sync();
        }
    }
    team_sync();
}

/* Returns whichever of the two arrays ends up sorted. */
TEAM_STAGE WORD *W(sort)(lcz_team *team, WORD *keys, WORD *spare, uint32_t count) {
    team_is_near(team);
    if (count * WIDTH <= sizeof team->side.digits) {
        W(sort_by_network)(team, keys, count);
        return keys;
    }
    uint64_t varying = 0;
    TEAM_FOR (i, count)
        varying |= (WORD)(keys[i] ^ keys[0]);
    varying = team_or(varying);
    ROLLED for (uint32_t shift = trailing_zeros64(varying); shift < BITS; shift += 8) {
        if (!(varying >> shift & 255))
            continue;
        W(sort_digit)(team, keys, spare, count, shift);
        WORD *sorted = spare;
        spare = keys;
        keys = sorted;
    }
    return keys;
}
