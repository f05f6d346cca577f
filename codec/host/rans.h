/* The rANS coder on the CPU: 32 states, each below 2^31, that trade 16 bits at a time. */
#ifndef LCZ_CODEC_HOST_RANS_H
#define LCZ_CODEC_HOST_RANS_H

#include "codec/pipeline/frequencies.h"
#include "codec/pipeline/levels.h"

#if defined(LCZ_AVX512)
#include "codec/host/rans_avx512.h"
#elif defined(__AVX2__)
#include "codec/host/rans_avx2.h"
#else
#include "codec/host/rans_portable.h"
#endif

enum { PART_TILES = 1 };

/* An encoder's entry is the symbol's first slot above its frequency. */
TEAM_FN void rans_prepare_encoder(lcz_team *team, uint32_t tables, uint32_t alphabet,
                                  uint32_t precision) {
    const lcz_symbol_tables *symbols = &team->side.symbols;
    uint32_t *entries = (uint32_t *)team->spare;
    (void)precision;
    TEAM_FOR (table, tables) {
        TEAM_FOR (symbol, alphabet)
            entries[256 * table + symbol] = (uint32_t)symbols->starts[table][symbol] << 16 |
                                            symbols->frequencies[table][symbol];
    }
}

TEAM_FN void rans_prepare_decoder(lcz_team *team, uint32_t tables, uint32_t alphabet,
                                  uint32_t precision) {
    const lcz_symbol_tables *symbols = &team->side.symbols;
    TEAM_FOR (table, tables) {
        uint32_t *entries = (uint32_t *)team->spare + (table << precision);
        TEAM_FOR (symbol, alphabet) {
            const uint32_t frequency = symbols->frequencies[table][symbol];
            uint32_t *range = entries + symbols->starts[table][symbol];
            TEAM_FOR (place, frequency)
                range[place] = decoder_entry(symbol, place, frequency);
        }
    }
}

/* A group's 32 symbols lie in the first 32 bytes of its elements. */
TEAM_FN uint8_t *tile_symbols(const lcz_tile *tile, uint32_t group) {
    return tile->elements + (size_t)group * LCZ_GROUP * tile->width;
}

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
            (const uint32_t *)team->spare + 256 * level_table(tile.levels[group], tile.tables);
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
TEAM_STAGE bool rans_decode_tiles(lcz_team *team, const lcz_coded_tile *coded) {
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
        const uint32_t *entries = (const uint32_t *)team->spare +
                                  (level_table(tile.levels[group], tile.tables) << tile.precision);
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
