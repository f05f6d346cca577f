/* A series as the engines' coders see it, and how the grades of its groups are chosen and kept. */
#ifndef LCZ_CODEC_SECTIONS_GRADES_H
#define LCZ_CODEC_SECTIONS_GRADES_H

#include "codec/numeric/low_bits.h"
#include "codec/planner/plan.h"
#include "codec/sections/cursor.h"

/* What the encoder of a series may use. Lags are in elements. */
typedef struct {
    uint32_t stride;
    uint32_t rows[SURVEY_ROWS];
    uint32_t plane;
    uint32_t predictors; /* 0: the stride is the lag, or if it is 0 team->centre is the bias */
    uint32_t range;      /* all values are below it; 0: unknown */
    bool counted;        /* team->run_starts tells how often each value occurs */
    bool other_scale;
    bool rotated; /* the low bit is a sign */
    uint8_t sweep;
} lcz_series_plan;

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
    const uint8_t *grades;
    uint32_t width;
    uint32_t first, end;
    uint32_t tables;
    uint32_t precision;
} lcz_tile;

/* A group's 32 symbols lie in the first 32 bytes of its elements. */
TEAM_FN uint8_t *tile_symbols(const lcz_tile *tile, uint32_t group) {
    return tile->elements + (size_t)group * LCZ_GROUP * tile->width;
}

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

/* What is yet to be done to each element on its way to the coder. */
typedef struct {
    uint64_t bias;
    bool zigzag;
} lcz_residual_form;

/* For rANS a group's scale is the bit length of the largest in four values, averaged over eight
 * such sets, in quarter bits. Unlike a mean or a maximum it hardly moves for one outlier. */
TEAM_FN uint8_t group_scale(uint32_t eight_lengths) {
    return (uint8_t)min_u32((eight_lengths + 1) / 2, 255);
}

enum {
    /* Below this variance of the scales, a grade for each group costs more than it saves. */
    EVEN_SCALES = 7,
    ADAPTIVE_LAST_PLAIN = 47,
};

TEAM_FN uint32_t adaptive_grade(uint32_t scale, uint32_t bits) {
    return min_u32(minus_or_zero(scale, 3) / 4, bits);
}

/* Turns the groups' scales into grades, and returns how many tables these use. */
TEAM_STAGE uint32_t scales_to_grades(uint8_t *grades, uint32_t groups, uint32_t bits,
                                     bool contrary) {
    uint32_t moments[2] = {0, 0};
    TEAM_FOR (group, groups) {
        moments[0] += grades[group];
        moments[1] += (uint32_t)grades[group] * grades[group];
    }
    team_sums(moments, 2);
    uint64_t spread = (uint64_t)moments[1] * groups - (uint64_t)moments[0] * moments[0];
    bool even = (spread < (uint64_t)EVEN_SCALES * groups * groups) != contrary;
    uint8_t common = (uint8_t)minus_or_zero(moments[0] / (4 * groups), 3);
    TEAM_FOR (group, groups)
        grades[group] = even ? common : (uint8_t)adaptive_grade(grades[group], bits);
    return even ? 1 : LCZ_MAX_TABLES;
}

/* A thread reads the grades that it wrote. */
TEAM_STAGE lcz_low_layout lay_out_low_bits(const uint8_t *grades, uint32_t groups,
                                           uint32_t tables) {
    uint32_t pieces[4] = {0, 0, 0, 0};
    TEAM_FOR (group, groups) {
        uint32_t bits = grade_low_bits(grades[group], tables);
        pieces[0] += bits & ~7U;
        pieces[1] += bits & 4;
        pieces[2] += bits & 2;
        pieces[3] += bits & 1;
    }
    team_sums(pieces, 4);
    return low_layout_for(pieces[0], pieces[1], pieces[2], pieces[3]);
}

TEAM_STAGE bool encode_grades(payload_out *out, uint8_t *grades, uint32_t groups,
                              lcz_series_header *header) {
    uint32_t peaks[2] = {0, 0};
    TEAM_FOR (group, groups) {
        peaks[0] = max_u32(peaks[0], 255U - grades[group]);
        peaks[1] = max_u32(peaks[1], grades[group]);
    }
    TEAM_FOR (i, -groups % 8)
        grades[groups + i] = 0;
    team_maxima(peaks, 2);
    const uint32_t base = min_u32(255 - peaks[0], peaks[1]);
    const uint32_t bits = bit_length32(peaks[1] - base);
    header->grade_base = (uint8_t)base;
    header->grade_bits = (uint8_t)bits;
    uint8_t *block = payload_reserve(out, grades_bytes(groups, bits));
    if (!block)
        return false;
    TEAM_FOR (eight, bits ? (groups + 7) / 8 : 0) {
        const uint64_t present = present_grades(eight, groups);
        put_eight_grades(block + eight * bits,
                         (load_word_8(grades + 8 * eight) & present) - (base * BYTE_ONES & present),
                         bits);
    }
    return true;
}

TEAM_STAGE bool decode_grades(payload_in *in, uint8_t *grades, uint32_t groups,
                              const lcz_series_header *header, uint32_t element_bits) {
    const uint32_t bits = header->grade_bits;
    const uint8_t *block = bits < 8 ? payload_take(in, grades_bytes(groups, bits)) : NULL;
    const uint32_t highest = element_bits + header->tables - (header->tables ? 2 : 0);
    if (!block || header->grade_base > highest)
        return false;
    uint64_t excess = 0;
    TEAM_FOR (eight, (groups + 7) / 8) {
        const uint64_t own =
            get_eight_grades(block + eight * bits, bits) + header->grade_base * BYTE_ONES;
        excess |= grades_above(own, highest) & present_grades(eight, groups);
        store_word_8(grades + 8 * eight, own);
    }
    return !team_any(excess != 0);
}

#endif
