/* The rANS coder on the CPU: 32 states, each below 2^31, that trade 16 bits at a time. */
#ifndef LCZ_CODEC_CPU_GENERIC_RANS_H
#define LCZ_CODEC_CPU_GENERIC_RANS_H

#include "codec/sections/frequencies.h"
#include "codec/sections/grades.h"

#if defined(LCZ_AVX512)
#include "codec/cpu/x86/rans_avx512.h"
#elif defined(__AVX2__)
#include "codec/cpu/x86/rans_avx2.h"
#elif defined(LCZ_NEON)
#include "codec/cpu/arm/rans_neon.h"
#else
#include "codec/cpu/generic/rans_portable.h"
#endif

/* Writes the tile so that it ends at `end`, and returns its size. Seeds past `seed_bytes` are 0. */
TEAM_STAGE uint32_t rans_encode_tile(lcz_team *team, const lcz_tile *given, const uint8_t *seeds,
                                     uint32_t seed_bytes, uint8_t *end) {
    const lcz_tile tile = *given;
    uint16_t halves[2 * LCZ_GROUP] = {0};
    uint32_t lanes[LCZ_GROUP];
    memcpy(halves, seeds, min_u32(seed_bytes, LCZ_SEED_BYTES));
    EACH (lane, LCZ_GROUP)
        lanes[lane] = LCZ_RANS_SEED_MARK | halves[lane];
    rans_states states;
    memcpy(&states, lanes, sizeof states);
    uint8_t *next = end;
    for (uint32_t group = tile.end; group-- > tile.first;) {
        const uint32_t *entries =
            (const uint32_t *)team->lookup + 256 * grade_table(tile.grades[group], tile.tables);
        next = rans_push_group(&states, entries, tile_symbols(&tile, group), tile.precision, next);
    }
    memcpy(lanes, &states, sizeof states);
    EACH (lane, LCZ_GROUP) {
        halves[lane] = (uint16_t)lanes[lane];
        halves[LCZ_GROUP + lane] = (uint16_t)(lanes[lane] >> 16);
    }
    memcpy(next -= sizeof halves, halves, sizeof halves);
    return (uint32_t)(end - next);
}

/* Returns whether the tile ends where its words do, with every state back at a seed. */
TEAM_STAGE bool rans_decode_tile(lcz_team *team, const lcz_coded_tile *coded) {
    const lcz_tile tile = coded->tile;
    const uint8_t *next = coded->bytes;
    const uint8_t *end = next + coded->size;
    uint16_t halves[2 * LCZ_GROUP];
    uint32_t lanes[LCZ_GROUP];
    uint32_t wrong = 0;
    memcpy(halves, next, sizeof halves);
    next += sizeof halves;
    EACH (lane, LCZ_GROUP) {
        lanes[lane] = (uint32_t)halves[LCZ_GROUP + lane] << 16 | halves[lane];
        wrong |= lanes[lane] >> 31;
    }
    rans_states states;
    memcpy(&states, lanes, sizeof states);
    /* A group may read 64 bytes whatever it uses, so the last words move to where that is safe. */
    uint8_t last_words[4 * LCZ_GROUP] = {0};
    const uint8_t *safe = end - 2 * LCZ_GROUP;
    for (uint32_t group = tile.first; group < tile.end && !wrong; group++) {
        if (next > safe) {
            if (next > end)
                return false;
            memcpy(last_words, next, (size_t)(end - next));
            safe = end = last_words + (end - next);
            next = last_words;
        }
        const uint32_t *entries = (const uint32_t *)team->lookup +
                                  (grade_table(tile.grades[group], tile.tables) << tile.precision);
        next = rans_pop_group(&states, entries, tile_symbols(&tile, group), tile.precision, next);
    }
    memcpy(lanes, &states, sizeof states);
    EACH (lane, LCZ_GROUP) {
        halves[lane] = (uint16_t)lanes[lane];
        wrong |= (lanes[lane] ^ LCZ_RANS_SEED_MARK) >> 16;
    }
    memcpy(coded->seeds, halves, LCZ_SEED_BYTES);
    return !wrong && next == end;
}

#endif
