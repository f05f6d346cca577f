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

/* Returns whether the tile ends where its words do, with this lane's state back at a seed. */
TEAM_STAGE bool rans_decode_tile(lcz_team *team, const lcz_coded_tile *coded) {
    team_state_is_shared(team);
    const lcz_tile tile = coded->tile;
    const uint16_t *words = in_global((const uint16_t *)coded->bytes);
    const uint32_t end = coded->size / 2;
    uint32_t state = (uint32_t)words[LCZ_GROUP + lcz_lane()] << 16 | words[lcz_lane()];
    uint32_t next = 2 * LCZ_GROUP;
    const bool starts_well = state >> 31 == 0;
    STRIDED_FOR (group, tile.first, tile.end, 1) {
        const uint32_t *entries = (const uint32_t *)team->lookup +
                                  (grade_table(tile.grades[group], tile.tables) << tile.precision);
        const uint32_t entry = entries[state & ~(UINT32_MAX << tile.precision)];
        tile_symbols(&tile, group)[lcz_lane()] = (uint8_t)entry;
        state = rans_pop(state, entry, tile.precision);
        const uint32_t lanes = lcz_lanes_ballot(state < LCZ_RANS_LOW);
        if (state < LCZ_RANS_LOW)
            state =
                state << 16 | words[min_u32(next + count_bits(lanes & lcz_lanes_below()), end - 1)];
        next += count_bits(lanes);
    }
    ((uint16_t *)coded->seeds)[lcz_lane()] = (uint16_t)state;
    return starts_well && next == end && state >> 16 == LCZ_RANS_SEED_MARK >> 16;
}

#endif
