/* The level of each group of a series: how it is chosen and stored, and the room that it implies.
 */
#ifndef LCZ_CODEC_PIPELINE_LEVELS_H
#define LCZ_CODEC_PIPELINE_LEVELS_H

#include "codec/pipeline/cursor.h"

/* A series between its prediction and its bytes: what the engines' coders work on. */
typedef struct {
    uint8_t *elements;
    uint32_t count; /* without the masked ones */
    uint32_t tables;
    uint32_t last_plain;
    uint32_t precision;
    uint32_t tile_log;
    uint32_t alphabet;
    uint32_t seed_at;
    uint32_t escape_bytes;
    bool counted; /* the symbols' counts are known before packing */
    lcz_low_layout low;
} lcz_series;

TEAM_FN lcz_series make_series(void *elements, uint32_t count, uint32_t tables) {
    lcz_series series = {(uint8_t *)elements, count, tables, 0, 0, 0, 0, 0, 0, false,
                         {0, 0, 0, 0, 0}};
    return series;
}

/* The groups of a series that one set of rANS states codes. */
typedef struct {
    uint8_t *elements;
    const uint8_t *levels;
    uint32_t width;
    uint32_t first, end;
    uint32_t tables;
    uint32_t precision;
} lcz_tile;

/* The rANS part of a series in a payload. */
typedef struct {
    lcz_entropy_header header;
    const uint8_t *codes, *starts, *block;
    uint32_t size; /* of the block */
} lcz_coded_tiles;

/* A tile in a payload. */
typedef struct {
    lcz_tile tile;
    const uint8_t *bytes;
    uint32_t size;
    uint8_t *seeds;
} lcz_coded_tile;

/* The lags and the mask of a series, for an engine whose coder applies them on its way. */
typedef struct {
    uint32_t lags[LCZ_MAX_LAGS];
    const uint32_t *mask;
    uint32_t count; /* with the masked ones. 0: the coder applies none of this */
    uint8_t source;
} lcz_prediction;

/* What is yet to be done to each element on its way to the coder. */
typedef struct {
    lcz_prediction prediction;
    uint64_t bias;
    uint64_t padding; /* the residual that fills the last group */
    bool difference;  /* at lag 1, where there is no prediction */
    bool zigzag;
} lcz_residual_form;

TEAM_FN lcz_residual_form make_form(uint64_t bias, bool difference, bool zigzag) {
    lcz_residual_form form = {{{0, 0, 0, 0}, NULL, 0, SOURCE_BUFFER}, bias, 0, difference, zigzag};
    return form;
}

TEAM_FN lcz_prediction make_prediction(const uint32_t *lags, const uint32_t *mask, uint32_t count,
                                       uint8_t source) {
    lcz_prediction prediction = {{lags[0], lags[1], lags[2], lags[3]}, mask, count, source};
    return prediction;
}

/* For rANS a group's scale is the bit length of the largest in four values, averaged over eight
 * such sets, in quarter bits. Unlike a mean or a maximum it hardly moves for one outlier. */
TEAM_FN uint8_t group_scale(uint32_t eight_lengths) {
    return (uint8_t)min_u32((eight_lengths + 1) / 2, 255);
}

enum {
    /* Below this variance of the scales, a level for each group costs more than it saves. */
    EVEN_SCALES = 7,
    ADAPTIVE_LAST_PLAIN = 47,
};

TEAM_FN uint32_t adaptive_level(uint32_t scale, uint32_t bits) {
    return min_u32(minus_or_zero(scale, 3) / 4, bits);
}

/* Turns the groups' scales into levels, and returns how many tables these use. */
TEAM_FN uint32_t scales_to_levels(uint8_t *levels, uint32_t groups, uint32_t bits, bool contrary) {
    uint32_t moments[2] = {0, 0};
    TEAM_FOR_BYTES (group, groups) {
        moments[0] += levels[group];
        moments[1] += (uint32_t)levels[group] * levels[group];
    }
    team_sums(moments, 2);
    uint64_t spread = (uint64_t)moments[1] * groups - (uint64_t)moments[0] * moments[0];
    bool even = (spread < (uint64_t)EVEN_SCALES * groups * groups) != contrary;
    uint8_t common = (uint8_t)minus_or_zero(moments[0] / (4 * groups), 3);
    TEAM_FOR_BYTES (group, groups)
        levels[group] = even ? common : (uint8_t)adaptive_level(levels[group], bits);
    return even ? 1 : LCZ_MAX_TABLES;
}

/* A thread reads the levels that it wrote. */
TEAM_FN lcz_low_layout lay_out_low_bits(const uint8_t *levels, uint32_t groups, uint32_t tables) {
    uint32_t pieces[4] = {0, 0, 0, 0};
    TEAM_FOR_BYTES (group, groups) {
        uint32_t bits = level_low_bits(levels[group], tables);
        pieces[0] += bits & ~7U;
        pieces[1] += bits & 4;
        pieces[2] += bits & 2;
        pieces[3] += bits & 1;
    }
    team_sums(pieces, 4);
    lcz_low_layout low;
    low.planes = 0;
    low.nibbles = 4 * pieces[0];
    low.pairs = low.nibbles + 4 * pieces[1];
    low.singles = low.pairs + 4 * pieces[2];
    low.end = low.singles + 4 * pieces[3];
    return low;
}

TEAM_FN uint32_t levels_bytes(uint32_t groups, uint32_t level_bits) {
    return (groups + 7) / 8 * level_bits;
}

#define LEVEL_ONES UINT64_C(0x0101010101010101)

/* Levels move eight at a time. These are the bytes of such a word that stand for groups. */
TEAM_FN uint64_t present_levels(uint32_t eight, uint32_t groups) {
    return UINT64_MAX >> 8 * minus_or_zero(8 * eight + 8, groups);
}

TEAM_FN bool encode_levels(payload_out *out, const uint8_t *levels, uint32_t groups,
                           lcz_series_header *header) {
    uint32_t peaks[2] = {0, 0};
    TEAM_FOR_BYTES (group, groups) {
        peaks[0] = max_u32(peaks[0], 255U - levels[group]);
        peaks[1] = max_u32(peaks[1], levels[group]);
    }
    team_maxima(peaks, 2);
    const uint32_t base = min_u32(255 - peaks[0], peaks[1]);
    const uint32_t bits = bit_length32(peaks[1] - base);
    header->level_base = (uint8_t)base;
    header->level_bits = (uint8_t)bits;
    uint8_t *block = payload_reserve(out, levels_bytes(groups, bits));
    if (!block)
        return false;
    TEAM_FOR (eight, bits ? (groups + 7) / 8 : 0) {
        const uint64_t present = present_levels(eight, groups);
        uint64_t packed = (load_u64(levels + 8 * eight) & present) - (base * LEVEL_ONES & present);
        packed = (packed & 0x00FF00FF00FF00FFU) | (packed >> 8 & 0x00FF00FF00FF00FFU) << bits;
        packed = (packed & 0x0000FFFF0000FFFFU) | (packed >> 16 & 0x0000FFFF0000FFFFU) << 2 * bits;
        packed = (packed & 0xFFFFFFFFU) | packed >> 32 << 4 * bits;
        for (uint32_t i = 0; i < bits; i++)
            block[eight * bits + i] = (uint8_t)(packed >> 8 * i);
    }
    return true;
}

TEAM_FN bool decode_levels(payload_in *in, uint8_t *levels, uint32_t groups,
                           const lcz_series_header *header, uint32_t element_bits) {
    const uint32_t bits = header->level_bits;
    const uint8_t *block = bits < 8 ? payload_take(in, levels_bytes(groups, bits)) : NULL;
    const uint32_t highest = element_bits + header->tables - (header->tables ? 2 : 0);
    if (!block || header->level_base > highest)
        return false;
    const uint64_t ones = ~(UINT64_MAX << bits) * 0x0001000100010001U;
    const uint64_t twos = ~(UINT64_MAX << 2 * bits) * 0x0000000100000001U;
    const uint64_t fours = ~(UINT64_MAX << 4 * bits);
    const uint64_t bases = header->level_base * LEVEL_ONES;
    uint64_t excess = 0;
    TEAM_FOR (eight, (groups + 7) / 8) {
        uint64_t own = 0;
        for (uint32_t i = bits; i-- > 0;)
            own = own << 8 | block[eight * bits + i];
        own = (own & fours) | own >> 4 * bits << 32;
        own = (own & twos) | (own >> 2 * bits & twos) << 16;
        own = ((own & ones) | (own >> bits & ones) << 8) + bases;
        /* No byte carries, and the top bit of one that is too high is set. */
        excess |= (own + (127 - highest) * LEVEL_ONES) & present_levels(eight, groups);
        store_u64(levels + 8 * eight, own);
    }
    return !team_any((excess & 128 * LEVEL_ONES) != 0);
}

#endif
