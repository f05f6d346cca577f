/* Finds elements that repeat earlier ones, alone or in runs. */
#ifndef LCZ_CODEC_SECTIONS_MATCH_H
#define LCZ_CODEC_SECTIONS_MATCH_H

#include "codec/sections/stages.h"

enum {
    MATCH_SEGMENT = 256,           /* one thread parses this many elements, or more by level */
    MATCH_MOST_ELEMENTS = 1 << 19, /* no class stands for a longer distance */
    MATCH_LONG_ENOUGH = 128,
    MATCH_CHAIN = 12,
    NEAREST_CHAIN = 3,
};

#define LCZ_TEMPLATE "codec/sections/match.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH) && WIDTH >= 4

TEAM_FN uint32_t W(match_length)(const WORD *elements, uint32_t at, uint32_t distance,
                                 uint32_t count) {
    uint32_t length = 0;
    while (length < MATCH_LONG_ENOUGH && at + length < count &&
           elements[at + length] == elements[at + length - distance])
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
        if (length > best_length) {
            best = at + 1 - place;
            best_length = length;
        }
        place = earlier[place - 1];
    }
    return best;
}

/* A lone value is cheapest from the nearest place, so no element's choice waits for another's. */
TEAM_FN void W(match_nearest)(lcz_team *team, const WORD *elements, uint32_t count,
                              const uint32_t *earlier) {
    uint32_t *distances = (uint32_t *)team->each;
    TEAM_FOR (at, count) {
        uint32_t place = earlier[at];
        for (uint32_t step = 1; place && elements[place - 1] != elements[at]; step++)
            place = step < NEAREST_CHAIN ? earlier[place - 1] : 0;
        distances[at] = place ? at + 1 - place : 0;
    }
    team_sync();
    mark_equal_4(distances, count, 0, team->mask);
    TEAM_FOR (group, group_count(count))
        team->mask[group] = ~team->mask[group];
}

TEAM_FN void W(match_runs)(lcz_team *team, const WORD *elements, uint32_t count,
                           const uint32_t *earlier, uint32_t shortest) {
    uint32_t *distances = (uint32_t *)team->each;
    const uint32_t length = (uint32_t)MATCH_SEGMENT << team->level.match_log;
    TEAM_FOR (segment, (count + length - 1) / length) {
        const uint32_t end = min_u32((segment + 1) * length, count);
        uint32_t last = 0;
        uint32_t bits = 0;
        bool matched = false;
        for (uint32_t at = segment * length; at < end; at++) {
            if (!matched || elements[at] != elements[at - last]) {
                uint32_t distance = W(best_match)(elements, at, count, earlier, last, shortest,
                                                  (uint32_t)MATCH_CHAIN << team->level.match_log);
                matched = distance != 0;
                last = matched ? distance : last;
            }
            distances[at] = last;
            bits |= (uint32_t)matched << at % LCZ_GROUP;
            if (at % LCZ_GROUP == LCZ_GROUP - 1 || at == end - 1) {
                team->mask[at / LCZ_GROUP] = bits;
                bits = 0;
            }
        }
    }
}

/* Marks the matched elements in team->mask, with their distances in team->each. */
TEAM_STAGE void W(find_matches)(lcz_team *team, const WORD *elements, uint32_t count,
                                uint32_t shortest) {
    uint32_t *earlier = (uint32_t *)team->list;
    const uint32_t log = bit_length32(max_u32(count, 16) - 1);
    TEAM_FOR (i, count) {
        uint32_t next = shortest > 1 && i + 1 < count ? hash_value(elements[i + 1]) : 0;
        earlier[i] = hash_value(elements[i] + (uint64_t)next) >> (32 - log);
    }
    link_equal_hashes(earlier, count,
                      (uint32_t *)(4U << log <= TEAM_LOOKUP_BYTES ? team->lookup : team->scratch),
                      1U << log);
    if (shortest == 1)
        W(match_nearest)(team, elements, count, earlier);
    else
        W(match_runs)(team, elements, count, earlier, shortest);
    team_sync();
}

#endif
