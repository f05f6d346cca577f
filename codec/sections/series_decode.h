/* Decodes a series of integers. */
#ifndef LCZ_CODEC_SECTIONS_SERIES_DECODE_H
#define LCZ_CODEC_SECTIONS_SERIES_DECODE_H

#include "codec/sections/filter.h"
#include "codec/sections/sweep_decode.h"
#include "codec/sections/tiles.h"

TEAM_FN bool series_header_valid(const lcz_series_header *header, uint32_t count, bool extended) {
    bool valid = header->tables <= LCZ_MAX_TABLES && header->zigzag <= 1 &&
                 header->stage <= (extended ? LCZ_STAGE_SWEEP : LCZ_STAGE_FILTERS);
    EACH (i, LCZ_MAX_LAGS)
        valid =
            valid && header->lags[i] < count && (i == 0 || header->lags[i - 1] || !header->lags[i]);
    return valid;
}

#define LCZ_TEMPLATE "codec/sections/series_decode.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

/* Reads the grades, and finds all else that decoding needs. Returns the escapes, or NULL. */
TEAM_FN const uint8_t *W(read_residuals)(lcz_team *team, payload_in *in, lcz_series *series,
                                         const lcz_series_header *header, const uint8_t **low,
                                         lcz_coded_tiles *tiles) {
    const uint32_t groups = group_count(series->count);
    lcz_entropy_header entropy = {0, 0, 0, 0, 0, {0, 0, 0, 0}, {0, 0, 0, 0}};
    if (series->tables && (!payload_read(in, &entropy, sizeof entropy) ||
                           !entropy_header_valid(&entropy, series->tables, WIDTH)))
        return NULL;
    if (!decode_grades(in, team->grades, groups, header, BITS))
        return NULL;
    series->low = lay_out_low_bits(team->grades, groups, series->tables);
    series->last_plain = entropy.last_plain;
    series->precision = entropy.precision;
    series->tile_log = entropy.tile_log;
    series->escape_bytes = entropy.escape_bytes;
    series->seed_at = series->tables
                          ? seed_offset(series->low.end, tile_count(groups, entropy.tile_log))
                          : series->low.end;
    *low = payload_take(in, series->seed_at);
    tiles->header = entropy;
    return *low && series->tables ? find_tiles(in, series, tiles) : *low;
}

/* Undoes all but the lags of a series that is not swept. */
TEAM_FN bool W(decode_groups)(lcz_team *team, payload_in *in, const lcz_series_header *header,
                              WORD *elements, uint32_t count, const uint32_t *mask,
                              uint32_t masked) {
    const uint8_t *filters = header->stage ? payload_take(in, sizeof(lcz_filters)) : NULL;
    if (header->stage && (!filters || !filters_valid(filters)))
        return false;
    lcz_series series = make_series(elements, count - masked, header->tables);
    const lcz_residual_form form = {header->bias, header->zigzag != 0};
    if (series.count) {
        lcz_coded_tiles tiles;
        const uint8_t *low;
        const uint8_t *escapes = W(read_residuals)(team, in, &series, header, &low, &tiles);
        if (!escapes || (series.tables && !decode_tiles(team, &series, WIDTH, &tiles)) ||
            !W(unpack)(team, &series, &form, low, escapes))
            return false;
    }
    if (mask)
        W(expand)(elements, count, mask, series.count);
    if (filters)
        W(undo_filters)(elements, count, mask, filters);
    return true;
}

/* With lags, masked cells come out as the value `*first_lag` before them. */
TEAM_STAGE bool W(decode_series)(lcz_team *team, payload_in *in, WORD *elements, uint32_t count,
                                 const uint32_t *mask, uint32_t masked, uint32_t *first_lag) {
    lcz_series_header header;
    if (!payload_read(in, &header, sizeof header) ||
        !series_header_valid(&header, count, team->extended))
        return false;
    lcz_sweep sweep = make_sweep(elements, count, WIDTH, mask, &header);
    if (header.stage == LCZ_STAGE_SWEEP
            ? !W(decode_sweep)(team, in, &sweep)
            : !W(decode_groups)(team, in, &header, elements, count, mask, masked))
        return false;
    *first_lag = header.lags[0];
    for (uint32_t i = LCZ_MAX_LAGS; i-- > 0;) {
        if (header.lags[i])
            W(accumulate)(elements, count, header.lags[i], i ? mask : NULL);
    }
    return true;
}

#endif
