/* Template: the GPU's part of matching: chains of equal hashes, and copying in parallel. */

#if WIDTH == 4
/* Replaces each hash by one more than the last place before it that has the same, or by 0. One warp
 * goes through them in order, with several exchanges in flight. */
TEAM_STAGE void link_equal_hashes(uint32_t *hashes, uint32_t count, uint32_t *heads,
                                  uint32_t head_count) {
    constexpr uint32_t BATCH = 16;
    TEAM_FOR (i, head_count)
        heads[i] = 0;
    team_sync();
    STRIDED_FOR(first, 0, lcz_warp_index() == 0 ? count : 0, BATCH * LCZ_LANES) {
        uint32_t links[BATCH];
        uint32_t peers[BATCH];
        EACH (i, BATCH) {
            const uint32_t at = first + i * LCZ_LANES + lcz_lane();
            links[i] = at < count ? hashes[at] : UINT32_MAX;
        }
        EACH (i, BATCH) {
            const uint32_t start = first + i * LCZ_LANES;
            const uint32_t hash = links[i];
            peers[i] = lcz_lanes_match_any(hash);
            if (hash != UINT32_MAX && !(peers[i] & lcz_lanes_below()))
                links[i] = atomicExch(&heads[hash], start + bit_length32(peers[i]));
            lcz_lanes_sync();
        }
        EACH (i, BATCH) {
            const uint32_t start = first + i * LCZ_LANES;
            const uint32_t below = peers[i] & lcz_lanes_below();
            if (start + lcz_lane() < count)
                hashes[start + lcz_lane()] = below ? start + bit_length32(below) : links[i];
        }
    }
    team_sync();
}

enum : uint32_t { SOURCE_BATCH = TEAM_SPARE_BYTES / 4 / LCZ_MAX_BLOCK_THREADS };

/* Pointer jumping: each source within the round is replaced by its own source, until all are
 * unmatched elements or lie in earlier rounds. */
TEAM_FN void follow_sources(uint32_t *shared, uint32_t first, uint32_t *sources) {
    for (bool moved = true; moved;) {
        EACH (i, SOURCE_BATCH)
            shared[i * TEAM_SIZE + TEAM_RANK] = sources[i];
        team_sync();
        moved = false;
        EACH (i, SOURCE_BATCH) {
            const uint32_t next = sources[i] >= first ? shared[sources[i] - first] : sources[i];
            moved |= next != sources[i];
            sources[i] = next;
        }
        moved = team_any(moved);
    }
}
#endif

#if WIDTH >= 4
/* Returns false where a distance reaches before the start. */
TEAM_STAGE bool W(copy_matches)(lcz_team *team, WORD *elements, uint32_t count,
                                const uint32_t *mask, const uint32_t *distances) {
    team_is_near(team);
    uint32_t *ranks = team->marks;
    uint32_t done = 0;
    TEAM_ROUNDS (group, group_count(count)) {
        const bool real = group < group_count(count);
        const uint32_t rank = team_advance(&done, real ? count_bits(mask[group]) : 0);
        if (real)
            ranks[group] = rank;
    }
    bool wrong = false;
    STRIDED_FOR(first, 0, count, SOURCE_BATCH * TEAM_SIZE) {
        uint32_t sources[SOURCE_BATCH];
        team_sync();
        EACH (i, SOURCE_BATCH) {
            const uint32_t at = first + i * TEAM_SIZE + TEAM_RANK;
            const uint32_t bits = at < count ? mask[at / LCZ_GROUP] : 0;
            sources[i] = at;
            if (!(bits >> lcz_lane() & 1))
                continue;
            const uint32_t distance =
                AT(distances, ranks[at / LCZ_GROUP] + count_bits(bits & lcz_lanes_below()));
            wrong |= distance - 1 >= at;
            sources[i] -= distance - 1 < at ? distance : 0;
        }
        follow_sources((uint32_t *)team->spare, first, sources);
        EACH (i, SOURCE_BATCH) {
            const uint32_t at = first + i * TEAM_SIZE + TEAM_RANK;
            if (sources[i] != at)
                AT(elements, at) = AT(elements, sources[i]);
        }
    }
    return !team_any(wrong);
}
#endif
