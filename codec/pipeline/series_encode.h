/* Template: encodes a series of integers: differences, compaction, then packing and rANS. */

#ifndef LCZ_CODEC_PIPELINE_SERIES_ENCODE_H
#define LCZ_CODEC_PIPELINE_SERIES_ENCODE_H
/* A shorter series does not earn back its tables and states. */
enum { ENTROPY_MIN_COUNT = 768 };

/* Up to the default level a chunk has two tiles for each of a GPU team's four warps. */
TEAM_FN uint32_t series_tile_log(const lcz_team *team, uint32_t width) {
    return team->effort.tile_log + (width == 1) - (team->effort.trials ? 0 : width / 4);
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
TEAM_FN bool is_nearly_constant(const lcz_team *team, uint32_t groups, uint32_t width) {
    uint32_t busy = 0;
    TEAM_FOR_BYTES (group, groups)
        busy += team->levels[group] != 0;
    team_sums(&busy, 1);
    return busy * 8 * width < 128 * (tile_count(groups, series_tile_log(team, width)) + 1);
}

TEAM_FN void clear_counts(lcz_team *team) {
    TEAM_FOR (symbol, LCZ_MAX_TABLES * 256)
        team->side.symbols.counts[symbol / 256][symbol % 256] = 0;
}

/* Starts the counts of a lone table. Where the symbols are the ranks of a histogram, its runs are
 * their counts. */
TEAM_FN void start_counts(lcz_team *team, const lcz_series *series, uint32_t range) {
    const uint32_t padding = round_up(series->count, LCZ_GROUP) - series->count;
    TEAM_FOR (symbol, series->alphabet)
        team->side.symbols.counts[0][symbol] = series->counted && symbol < range
                                                   ? team->run_starts[symbol + 1] -
                                                         team->run_starts[symbol] +
                                                         (symbol == team->centre ? padding : 0)
                                                   : 0;
}
#endif

/* Fills the rest of the last group, and waits for the team. */
TEAM_FN void W(pad_group)(WORD *elements, uint32_t count, WORD value) {
    TEAM_FOR (i, round_up(count, LCZ_GROUP) - count)
        AT(elements, count + i) = value;
    team_sync();
}

/* Returns whether a difference at lag 1 is left for the coder to fuse in. Without a mask the
 * order of the lags makes no difference. */
TEAM_FN bool W(apply_lags)(WORD *elements, uint32_t count, const uint32_t *mask,
                           const uint32_t *lags, bool may_fuse) {
    bool fused = false;
    ROLLED for (uint32_t i = 0; i < LCZ_MAX_LAGS && lag_at(lags, i); i++) {
        if (lag_at(lags, i) == 1 && may_fuse && !fused)
            fused = true;
        else
            W(difference)(elements, count, lag_at(lags, i), i ? mask : NULL);
    }
    return fused;
}

/* Unpredicted values need not be symmetric, so they skip zigzag: the symbols are a window of 256
 * steps around the centre, or over the whole range where that is about as fine. */
TEAM_FN void W(level_unpredicted)(lcz_team *team, lcz_series *series, const lcz_series_plan *plan,
                                  uint32_t typical, lcz_series_header *header,
                                  lcz_residual_form *form) {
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
    TEAM_FOR_BYTES (group, group_count(series->count))
        team->levels[group] = (uint8_t)bits;
    series->tables = 1;
    series->counted = plan->counted;
    form->bias = header->bias;
    form->padding = (WORD)(centre - header->bias);
    if (!form->prediction.count)
        W(pad_group)((WORD *)series->elements, series->count, centre);
}

/* Sets the levels and the number of tables, and leaves in `form` what packing has yet to do. */
TEAM_FN void W(choose_levels)(lcz_team *team, lcz_series *series, const lcz_series_plan *plan,
                              uint32_t typical, lcz_series_header *header, lcz_residual_form *form,
                              bool sliced) {
    const uint32_t groups = group_count(series->count);
    bool entropy = plan->entropy && series->count >= ENTROPY_MIN_COUNT;
    bool unpredicted = header->lags[0] == 0;
    if (entropy && unpredicted && !plan->other_scale) {
        W(level_unpredicted)(team, series, plan, typical, header, form);
        return;
    }
    /* Ranks from 0 up need no sign. */
    form->zigzag = !unpredicted || !plan->range || entropy;
    header->zigzag = form->zigzag;
    form->bias = header->bias = unpredicted && header->zigzag ? team->centre : 0;
    if (entropy)
        clear_counts(team);
    ROLLED for (;; entropy = false) {
        WHILE_PARKED(sliced, W(measure)(team, series, form, entropy, sliced), series, header, form);
        if (!entropy || !is_nearly_constant(team, groups, WIDTH))
            break;
    }
    if (entropy)
        series->tables =
            scales_to_levels(team->levels, groups, BITS, plan->other_scale && !unpredicted);
}

/* With `sliced`, the engine's coder applies the lags and the mask on its way. */
TEAM_FN bool W(write_series)(lcz_team *team, payload_out *out, WORD *elements, uint32_t count,
                             const uint32_t *mask, uint32_t masked, const lcz_series_plan *plan,
                             bool sliced) {
    team_is_near(team);
    team_is_far(out->base);
    lcz_series_header header = {{0, 0, 0, 0}, 0, 0, 0, 0, 0, 0};
    if (masked == count)
        return payload_write(out, &header, sizeof header);
    uint8_t *header_block = payload_reserve(out, sizeof header);
    if (!header_block)
        return false;
    uint32_t typical =
        CALL_OWN_STEP(sliced, W(choose_lags), team, elements, count, mask, plan, &header);
    header.filtered = !sliced && plan->filter != FILTER_NONE && count >= FILTER_MIN_COUNT;
    if (header.filtered && (plan->filter == FILTER_SLOPES || !header.lags[0]))
        (void)candidate_lags(SLOPE_CANDIDATE, plan, count, mask != NULL, header.lags);
    lcz_residual_form form = make_form(0, false, false);
    if (sliced) {
        form.prediction = make_prediction(header.lags, mask, count, plan->source);
    } else {
        form.difference =
            W(apply_lags)(elements, count, mask, header.lags, !mask && !header.filtered);
        if (header.filtered &&
            !CALL_STEP(W(encode_filters), team, out, elements, count, mask, plan))
            return false;
        if (mask)
            W(compact)(team, elements, count, mask);
    }

    lcz_series series = make_series(elements, count - masked, 0);
    const uint32_t groups = group_count(series.count);
    W(choose_levels)(team, &series, plan, typical, &header, &form, sliced);
    header.tables = (uint8_t)series.tables;
    uint8_t *entropy_block = NULL;
    if (series.tables) {
        set_entropy_shape(team, &series, WIDTH);
        entropy_block = payload_reserve(out, sizeof(lcz_entropy_header));
    }
    if (series.tables == 1)
        start_counts(team, &series, plan->range);
    series.low = lay_out_low_bits(team->levels, groups, series.tables);
    if ((series.tables && !entropy_block) || !encode_levels(out, team->levels, groups, &header))
        return false;
    const uint32_t low_at = out->at;
    uint8_t *low = payload_reserve(out, series.low.end);
    if (!low)
        return false;
    if (TEAM_RANK == 0)
        copy_header(header_block, &header, sizeof header);
    uint32_t escape_bytes = 0;
    WHILE_PARKED(sliced, escape_bytes = W(pack)(team, &series, &form, low, sliced), &series, out);
    series.escape_bytes = escape_bytes;
    return !series.tables ||
           CALL_OWN_STEP(sliced, encode_tiles, team, out, &series, WIDTH, low_at, entropy_block);
}

/* Masked cells hold the value one stride before them. The elements are destroyed. */
TEAM_STEP bool W(encode_series)(lcz_team *team, payload_out *out, WORD *elements, uint32_t count,
                                const uint32_t *mask, uint32_t masked,
                                const lcz_series_plan *plan) {
    return W(write_series)(team, out, elements, count, mask, masked, plan, false);
}
