/* Encodes a series of integers: differences, compaction, then packing and rANS. */
#ifndef LCZ_CODEC_SECTIONS_SERIES_ENCODE_H
#define LCZ_CODEC_SECTIONS_SERIES_ENCODE_H

#include "codec/sections/predictor.h"
#include "codec/sections/sweep_encode.h"
#include "codec/sections/tiles.h"

/* A shorter series does not earn back its tables and states. */
enum { ENTROPY_MIN_COUNT = 768 };

TEAM_FN uint32_t series_tile_log(const lcz_team *team, uint32_t width) {
    return team->level.tile_log + (uint32_t)(width == 1);
}

/* For the arrays beside the main one. */
TEAM_FN lcz_series_plan side_plan(uint32_t predictors) {
    const lcz_series_plan plan = {1, {0, 0}, 0, predictors, 0, false, false, false, SWEEP_NONE};
    return plan;
}

TEAM_FN void set_entropy_shape(const lcz_team *team, lcz_series *series, uint32_t width) {
    bool one_table = series->tables == 1;
    series->last_plain = !one_table   ? (uint32_t)ADAPTIVE_LAST_PLAIN
                         : width == 1 ? 255
                                      : 255 - width;
    series->alphabet = min_u32(series->last_plain + 1 + width, 256);
    series->precision = series->count < 8192 ? 10 : one_table ? 12 : 11;
    series->tile_log = series_tile_log(team, width);
}

/* Whether so few groups have a residual that packing them takes less than the rANS states. */
TEAM_STAGE bool is_nearly_constant(const lcz_team *team, uint32_t groups, uint32_t width) {
    uint32_t busy = 0;
    TEAM_FOR (group, groups)
        busy += team->grades[group] != 0;
    team_sums(&busy, 1);
    return busy * 8 * width < 128 * (tile_count(groups, series_tile_log(team, width)) + 1);
}

/* Starts the counts of a lone table. Where the symbols are the ranks of a histogram, its runs are
 * their counts. */
TEAM_FN void start_counts(lcz_team *team, const lcz_series *series, uint32_t range) {
    const uint32_t padding = round_up(series->count, LCZ_GROUP) - series->count;
    TEAM_FOR (symbol, series->alphabet)
        team->tables.symbols.counts[symbol] = series->counted && symbol < range
                                                  ? team->run_starts[symbol + 1] -
                                                        team->run_starts[symbol] +
                                                        (symbol == team->centre ? padding : 0)
                                                  : 0;
}

#define LCZ_TEMPLATE "codec/sections/series_encode.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

/* Fills the rest of the last group, and waits for the team. */
TEAM_FN void W(pad_group)(WORD *elements, uint32_t count, WORD value) {
    TEAM_FOR (i, round_up(count, LCZ_GROUP) - count)
        elements[count + i] = value;
    team_sync();
}

/* With zeros to the end of the last group. */
TEAM_FN void W(make_residuals)(WORD *elements, uint32_t count, WORD bias, bool zigzag) {
    for (size_t i = TEAM_RANK; i < count; i += TEAM_SIZE)
        elements[i] = zigzag ? W(zigzag)((WORD)(elements[i] - bias)) : (WORD)(elements[i] - bias);
    W(pad_group)(elements, count, 0);
}

/* Unpredicted values need not be symmetric, so they skip zigzag: the symbols are a window of 256
 * steps around the centre, or over the whole range where that is about as fine. */
TEAM_FN void W(grade_unpredicted)(lcz_team *team, lcz_series *series, const lcz_series_plan *plan,
                                  uint32_t typical, lcz_series_header *header) {
    const uint32_t range = plan->range;
    /* A sign is as good as random, and the states carry such bits for nothing. */
    uint32_t bits = max_u32(min_u32(minus_or_zero(typical, 5), BITS - 8), plan->rotated);
    uint32_t range_bits = range ? bit_length32((range - 1) / (256 - WIDTH)) : BITS;
    WORD centre = (WORD)team->centre;
    header->bias = WIDTH == 1 ? 0 : (WORD)((WORD)((centre >> bits) - 124) << bits);
    if (range_bits <= bits + 1) {
        bits = range_bits;
        header->bias = 0;
    }
    TEAM_FOR (group, group_count(series->count))
        team->grades[group] = (uint8_t)bits;
    series->tables = 1;
    series->counted = plan->counted;
    W(pad_group)((WORD *)series->elements, series->count, centre);
}

/* Sets the grades and the number of tables. Returns the bias that packing has yet to subtract. */
TEAM_FN WORD W(choose_grades)(lcz_team *team, lcz_series *series, const lcz_series_plan *plan,
                              uint32_t typical, lcz_series_header *header) {
    const uint32_t groups = group_count(series->count);
    const bool entropy = series->count >= ENTROPY_MIN_COUNT;
    const bool unpredicted = header->lags[0] == 0;
    if (entropy && unpredicted && !plan->other_scale) {
        W(grade_unpredicted)(team, series, plan, typical, header);
        return (WORD)header->bias;
    }
    /* Ranks from 0 up need no sign. */
    header->zigzag = !unpredicted || !plan->range || entropy;
    header->bias = unpredicted && header->zigzag ? team->centre : 0;
    W(make_residuals)((WORD *)series->elements, series->count, (WORD)header->bias, header->zigzag);
    W(measure)((const WORD *)series->elements, groups, entropy, team->grades);
    if (!entropy)
        return 0;
    clear_counts(team);
    if (is_nearly_constant(team, groups, WIDTH))
        W(measure)((const WORD *)series->elements, groups, false, team->grades);
    else
        series->tables =
            scales_to_grades(team->grades, groups, BITS, plan->other_scale && !unpredicted);
    return 0;
}

/* Masked cells hold the value one stride before them. The elements are destroyed. */
TEAM_STAGE bool W(encode_series)(lcz_team *team, payload_out *out, WORD *elements, uint32_t count,
                                 const uint32_t *mask, uint32_t masked,
                                 const lcz_series_plan *plan) {
    lcz_series_header header = {{0, 0, 0, 0}, 0, 0, 0, 0, 0, 0};
    if (masked == count)
        return payload_write(out, &header, sizeof header);
    uint8_t *header_block = payload_reserve(out, sizeof header);
    if (!header_block)
        return false;
    const uint32_t typical = W(choose_lags)(team, elements, count, mask, plan, &header);
    EACH (i, LCZ_MAX_LAGS)
        header.lags[i] = only_if(!(plan->sweep & SWEEP_VALUES), header.lags[i]);
    for (uint32_t i = 0; i < LCZ_MAX_LAGS && header.lags[i]; i++)
        W(difference)(elements, count, header.lags[i], i ? mask : NULL);
    if (plan->sweep) {
        header.stage = LCZ_STAGE_SWEEP;
        header.bias = header.lags[0] ? 0 : team->centre;
        lcz_sweep sweep = make_sweep(elements, count, WIDTH, mask, &header);
        if (TEAM_RANK == 0)
            copy_header(header_block, &header, sizeof header);
        return sweep.based == ((plan->sweep & SWEEP_VALUES) != 0) &&
               encode_sweep(team, out, &sweep, plan);
    }
    if (mask)
        W(compact)(elements, count, mask);

    lcz_series series = make_series(elements, count - masked, 0);
    const uint32_t groups = group_count(series.count);
    const WORD bias = W(choose_grades)(team, &series, plan, typical, &header);
    header.tables = (uint8_t)series.tables;
    uint8_t *entropy_block = NULL;
    if (series.tables) {
        set_entropy_shape(team, &series, WIDTH);
        entropy_block = payload_reserve(out, sizeof(lcz_entropy_header));
    }
    if (series.tables == 1)
        start_counts(team, &series, plan->range);
    series.low = lay_out_low_bits(team->grades, groups, series.tables);
    if ((series.tables && !entropy_block) || !encode_grades(out, team->grades, groups, &header))
        return false;
    const uint32_t low_at = out->at;
    uint8_t *low = payload_reserve(out, series.low.end);
    if (!low)
        return false;
    if (TEAM_RANK == 0)
        copy_header(header_block, &header, sizeof header);
    series.escape_bytes = W(pack)(team, &series, bias, low);
    return !series.tables || encode_tiles(team, out, &series, WIDTH, low_at, entropy_block);
}

#endif
