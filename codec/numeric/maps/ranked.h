/* Values that no neighbour predicts, such as weights. An element's top bits are a symbol, and the
 * map replaces it by its rank in frequency, whose distribution suits a Rice code. For magnitudes
 * the sign is no part of the symbol, and moves below the rank. */
#ifndef LCZ_CODEC_NUMERIC_MAPS_RANKED_H
#define LCZ_CODEC_NUMERIC_MAPS_RANKED_H

#include "codec/numeric/maps/map.h"

enum {
    LCZ_RANKED_MAX_SYMBOL_BITS = 11,
    LCZ_RANKED_PLACES = 256, /* the most symbols that runs put in order */
    LCZ_RANKED_TABLE = 2 << LCZ_RANKED_MAX_SYMBOL_BITS,
    RUN_LENGTH_BITS = 5, /* a run is a byte: a tier, above its length less one */
};

TEAM_FN uint32_t ranked_sign_bits(uint32_t map) {
    return map == LCZ_MAP_RANKED_MAGNITUDES;
}

/* 0 where the shift is not allowed. */
TEAM_FN uint32_t ranked_symbol_bits(uint32_t map, uint32_t shift, uint32_t width) {
    const uint32_t bits = minus_or_zero(8 * width, shift + ranked_sign_bits(map));
    return only_if(width < 8 && bits <= LCZ_RANKED_MAX_SYMBOL_BITS, bits);
}

TEAM_FN uint32_t run_length(uint32_t run) {
    return (run & ~(UINT32_MAX << RUN_LENGTH_BITS)) + 1;
}

TEAM_FN uint32_t ranked_places(const uint8_t *runs, uint32_t count) {
    uint32_t places = 0;
    WARP_FOR (i, count)
        places += run_length(runs[i]);
    return warp_sum(places);
}

TEAM_FN bool ranking_valid(lcz_ranking ranking, const uint8_t *runs, uint32_t symbol_bits) {
    return symbol_bits && ranking.top >> symbol_bits == 0 && ranking.runs <= LCZ_RANKED_PLACES &&
           ranked_places(runs, ranking.runs) <= min_u32(LCZ_RANKED_PLACES, 1U << symbol_bits);
}

TEAM_FN void enter_rank(uint16_t *table, uint32_t symbol, uint32_t rank, uint32_t symbol_bits,
                        uint32_t sign_bits, uint32_t up, bool forward) {
    for (uint32_t sign = 0; sign <= sign_bits; sign++) {
        const uint32_t x = sign << symbol_bits | (symbol & ~(UINT32_MAX << symbol_bits));
        const uint32_t k = rank << sign_bits | sign;
        table[forward ? x : k] = (uint16_t)((forward ? k : x) << up);
    }
}

/* Both directions replace an element's bits from `shift` up. The table is indexed by those, and
 * gives the top 16 bits of the result, or for bytes the low 8. It ends with a barrier. */
TEAM_FN void build_rank_table(uint16_t *table, lcz_ranking ranking, const uint8_t *runs,
                              uint32_t map, uint32_t shift, uint32_t width, bool forward) {
    const uint32_t bits = ranked_symbol_bits(map, shift, width);
    const uint32_t signs = ranked_sign_bits(map);
    const uint32_t up = width == 4 ? shift - 16 : shift;
    const uint32_t places = ranked_places(runs, ranking.runs);
    TEAM_FOR (i, (1U << bits) - places)
        enter_rank(table, ranking.top - places - i, places + i, bits, signs, up, forward);
    TEAM_WARPS (own, ranking.runs) {
        const uint32_t tier = runs[own] >> RUN_LENGTH_BITS;
        uint32_t firsts = 0; /* the run's first place, and 16 bits up its first rank */
        WARP_FOR (i, ranking.runs) {
            const bool ranks_before = (uint32_t)runs[i] >> RUN_LENGTH_BITS < tier + (i < own);
            firsts += run_length(runs[i]) * ((i < own) + only_if(ranks_before, 1 << 16));
        }
        firsts = warp_sum(firsts);
        WARP_FOR (i, run_length(runs[own]))
            enter_rank(table, ranking.top - firsts - i, (firsts >> 16) + i, bits, signs, up,
                       forward);
    }
    team_sync();
}

#endif
