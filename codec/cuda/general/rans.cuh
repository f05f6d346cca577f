/* The rANS coder on the GPU: a warp codes a tile, a lane to a state. */
#ifndef LCZ_CODEC_CUDA_GENERAL_RANS_CUH
#define LCZ_CODEC_CUDA_GENERAL_RANS_CUH

#include "codec/sections/frequencies.h"
#include "codec/sections/grades.h"

/* Writes the tile so that it ends at `end`, and returns its size. Seeds past `seed_bytes` are 0. */
TEAM_STAGE uint32_t rans_encode_tile(lcz_team *team, const lcz_tile *given, const uint8_t *seeds,
                                     uint32_t seed_bytes, uint8_t *end) {
    team_state_is_shared(team);
    const lcz_tile tile = *given;
    uint16_t *next = (uint16_t *)end;
    uint32_t state = LCZ_RANS_SEED_MARK |
                     (2 * lcz_lane() < seed_bytes ? ((const uint16_t *)seeds)[lcz_lane()] : 0);
    ROLLED for (uint32_t group = tile.end; group-- > tile.first;) {
        const uint32_t *entries =
            (const uint32_t *)team->lookup + 256 * grade_table(tile.grades[group], tile.tables);
        const uint32_t entry = entries[tile_symbols(&tile, group)[lcz_lane()]];
        const uint32_t frequency = entry & 0xFFFF;
        const bool full = state >> (31 - tile.precision) >= frequency;
        const uint32_t lanes = lcz_lanes_ballot(full);
        next -= count_bits(lanes);
        if (full)
            next[count_bits(lanes & lcz_lanes_below())] = (uint16_t)state, state >>= 16;
        state = (state / frequency << tile.precision) + state % frequency + (entry >> 16);
    }
    next -= 2 * LCZ_GROUP;
    next[lcz_lane()] = (uint16_t)state;
    next[LCZ_GROUP + lcz_lane()] = (uint16_t)(state >> 16);
    return (uint32_t)(end - (uint8_t *)next);
}

/* A warp holds a tile's next words, two in each lane for each of three windows. So a step never
 * waits for memory. */
struct word_windows {
    const uint32_t *pairs;
    uint32_t last, start; /* the last pair, and the first word of the first window */
    uint32_t held[3];

    __device__ uint32_t load(uint32_t word) const {
        return pairs[min_u32(word / 2 + lcz_lane(), last)];
    }
    /* `word` lies in the first two. */
    __device__ uint32_t at(uint32_t word) const {
        const uint32_t near = lcz_lanes_shuffle(held[0], word / 2);
        const uint32_t far = lcz_lanes_shuffle(held[1], word / 2);
        return (word - start < 2 * LCZ_LANES ? near : far) >> word % 2 * 16 & 0xFFFF;
    }
    __device__ void reach(uint32_t word) {
        if (word - start < 2 * LCZ_LANES)
            return;
        start += 2 * LCZ_LANES;
        held[0] = held[1], held[1] = held[2], held[2] = load(start + 4 * LCZ_LANES);
    }
};

/* Returns whether the tile ends where its words do, with this lane's state back at a seed. */
TEAM_STAGE bool rans_decode_tile(lcz_team *team, const lcz_coded_tile *coded) {
    team_state_is_shared(team);
    const lcz_tile tile = coded->tile;
    /* A tile starts at an even address, and ends at a multiple of 16. */
    const uint32_t skip = (uint32_t)((uintptr_t)coded->bytes % 4 / 2), end = skip + coded->size / 2;
    word_windows words = {
        in_global((const uint32_t *)(coded->bytes - 2 * skip)), end / 2 - 1, 0, {}};
    EACH (i, 3)
        words.held[i] = words.load(2 * LCZ_LANES * i);
    uint32_t state = words.at(skip + LCZ_GROUP + lcz_lane()) << 16 | words.at(skip + lcz_lane());
    uint32_t next = skip + 2 * LCZ_GROUP;
    const bool starts_well = state >> 31 == 0;
    STRIDED_FOR (first, tile.first, tile.end, LCZ_LANES) {
        const uint32_t grade = in_global(tile.grades)[min_u32(first + lcz_lane(), tile.end - 1)];
        const uint32_t table = grade_table(grade, tile.tables) << tile.precision;
        STRIDED_FOR (group, first, min_u32(first + LCZ_LANES, tile.end), 1) {
            const uint32_t *entries =
                (const uint32_t *)team->lookup + lcz_lanes_shuffle(table, group);
            const uint32_t entry = entries[state & ~(UINT32_MAX << tile.precision)];
            in_global(tile_symbols(&tile, group))[lcz_lane()] = (uint8_t)entry;
            state = rans_pop(state, entry, tile.precision);
            const uint32_t lanes = lcz_lanes_ballot(state < LCZ_RANS_LOW);
            words.reach(next);
            const uint32_t word = words.at(next + count_bits(lanes & lcz_lanes_below()));
            state = state < LCZ_RANS_LOW ? state << 16 | word : state;
            next += count_bits(lanes);
        }
    }
    ((uint16_t *)coded->seeds)[lcz_lane()] = (uint16_t)state;
    return starts_well && next == end && state >> 16 == LCZ_RANS_SEED_MARK >> 16;
}

#endif
