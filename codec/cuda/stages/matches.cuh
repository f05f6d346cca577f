/* Template: the GPU's part of matching: chains of equal hashes, and copying in parallel. */

#if WIDTH == 4
enum : uint32_t { LINK_HASH_BITS = 20, LINK_FIRST = 1U << 31 };

/* One warp goes in order through the first element of each hash in each 32. It exchanges the place
 * of the last such for that of the one before. */
TEAM_FN void link_across_groups(uint32_t *links, uint32_t count, uint32_t *heads) {
    constexpr uint32_t BATCH = 16;
    uint32_t next[BATCH];
    auto fetch = [&](uint32_t first) {
        EACH (i, BATCH)
            next[i] = first + i * LCZ_LANES < count ? links[first + i * LCZ_LANES] : 0;
    };
    fetch(lcz_lane());
    STRIDED_FOR (start, 0, count, BATCH * LCZ_LANES) {
        uint32_t own[BATCH], found[BATCH] = {};
        EACH (i, BATCH)
            own[i] = next[i];
        fetch(start + BATCH * LCZ_LANES + lcz_lane());
        EACH (i, BATCH) {
            uint32_t *head = &heads[own[i] & ((1U << LINK_HASH_BITS) - 1)];
            if (own[i] & LINK_FIRST) {
                found[i] = *head;
                *head = start + i * LCZ_LANES + (own[i] >> LINK_HASH_BITS & 63);
            }
            lcz_lanes_sync();
        }
        EACH (i, BATCH) {
            if (own[i] & LINK_FIRST)
                links[start + i * LCZ_LANES + lcz_lane()] = found[i];
        }
    }
}

/* Replaces each hash by one more than the last place before it that has the same, or by 0. */
TEAM_STAGE void link_equal_hashes(uint32_t *hashes, uint32_t count, uint32_t *heads,
                                  uint32_t head_count) {
    TEAM_FOR (i, head_count)
        heads[i] = 0;
    team_sync();
    uint32_t next = TEAM_RANK < count ? hashes[TEAM_RANK] : UINT32_MAX;
    TEAM_ROUNDS (at, count) {
        const uint32_t hash = next;
        next = at + TEAM_SIZE < count ? hashes[at + TEAM_SIZE] : UINT32_MAX;
        const uint32_t peers = lcz_lanes_match_any(hash);
        const uint32_t below = peers & lcz_lanes_below();
        if (at < count)
            hashes[at] = below ? at - lcz_lane() + bit_length32(below)
                               : LINK_FIRST | bit_length32(peers) << LINK_HASH_BITS | hash;
    }
    team_sync();
    if (lcz_warp_index() == 0)
        in_own_space(heads, [=](uint32_t *own) { link_across_groups(hashes, count, own); });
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
    STRIDED_FOR (first, 0, count, SOURCE_BATCH * TEAM_SIZE) {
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
