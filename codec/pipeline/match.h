/* Template: finds elements that repeat earlier ones, alone or in runs. */
#if WIDTH >= 4

#ifndef LCZ_CODEC_PIPELINE_MATCH_H
#define LCZ_CODEC_PIPELINE_MATCH_H
enum {
    MATCH_SEGMENT = 256, /* one thread parses this many elements */
    MATCH_LONG_ENOUGH = 32,
};
#endif

TEAM_FN uint32_t W(match_length)(const WORD *elements, uint32_t at, uint32_t distance,
                                 uint32_t count) {
    uint32_t length = 0;
    while (length < MATCH_LONG_ENOUGH && at + length < count &&
           AT(elements, at + length) == AT(elements, at + length - distance))
        length++;
    return length;
}

/* The distance at which a match starts here, or 0. `last` costs less than a new distance.
 * earlier[i] is one more than the last place before i with the same hash, or 0. */
TEAM_FN uint32_t W(best_match)(const WORD *elements, uint32_t at, uint32_t count,
                               const uint32_t *earlier, uint32_t last, uint32_t shortest,
                               uint32_t chain) {
    uint32_t again = last ? W(match_length)(elements, at, last, count) : 0;
    uint32_t best = 2 * again >= shortest ? last : 0;
    uint32_t best_length = best ? again + shortest / 2 : shortest - 1;
    uint32_t place = earlier[at];
    for (uint32_t step = 0; place && step < chain && best_length < MATCH_LONG_ENOUGH; step++) {
        uint32_t length = W(match_length)(elements, at, at + 1 - place, count);
        /* A lone value is cheapest from the nearest place. */
        if (length > best_length + (shortest == 1 && best)) {
            best = at + 1 - place;
            best_length = length;
        }
        place = earlier[place - 1];
    }
    return best;
}

/* Marks the matched elements in team->mask, with their distances in team->dense. */
TEAM_STAGE void W(find_matches)(lcz_team *team, const WORD *elements, uint32_t count,
                                uint32_t shortest) {
    uint32_t *earlier = (uint32_t *)team->list;
    uint32_t *distances = (uint32_t *)team->dense;
    const uint32_t log = bit_length32(max_u32(count, 16) - 1);
    const uint32_t chain = shortest == 1 ? 2 : 12;
    TEAM_FOR (i, count) {
        uint32_t next = shortest > 1 && i + 1 < count ? hash_value(AT(elements, i + 1)) : 0;
        earlier[i] = hash_value(AT(elements, i) + (uint64_t)next) >> (32 - log);
    }
    link_equal_hashes(earlier, count, (uint32_t *)team->large, 1U << log);
    TEAM_FOR (segment, (count + MATCH_SEGMENT - 1) / MATCH_SEGMENT) {
        const uint32_t end = min_u32((segment + 1) * MATCH_SEGMENT, count);
        uint32_t last = 0;
        uint32_t bits = 0;
        bool matched = false;
        for (uint32_t at = segment * MATCH_SEGMENT; at < end; at++) {
            if (!matched || AT(elements, at) != AT(elements, at - last)) {
                uint32_t distance =
                    W(best_match)(elements, at, count, earlier, last, shortest, chain);
                matched = distance != 0;
                last = matched ? distance : last;
            }
            AT(distances, at) = last;
            bits |= (uint32_t)matched << at % LCZ_GROUP;
            if (at % LCZ_GROUP == LCZ_GROUP - 1 || at == end - 1) {
                team->mask[at / LCZ_GROUP] = bits;
                bits = 0;
            }
        }
    }
    team_sync();
}

#if WIDTH == 4
#include "codec/pipeline/distances.h"
#endif
#endif
