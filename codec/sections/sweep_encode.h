/* Encodes a series as a sweep: chooses its shape, fits its weights, walks it and codes the symbols.
 */
#ifndef LCZ_CODEC_SECTIONS_SWEEP_ENCODE_H
#define LCZ_CODEC_SECTIONS_SWEEP_ENCODE_H

#include "codec/sections/sweep_fit.h"

enum { SHAPE_SAMPLES = 1024, WEIGHTS_SHARE = 32 };

/* Improves the weights. Returns what a sample cost with those before, in 256ths of a bit. */
TEAM_STAGE uint32_t fit_weights(lcz_team *team, const lcz_sweep *sweep, fit_zone zone) {
    team_state_is_shared(team);
    sweep_fit *fit = fit_of(team);
    const uint32_t taps = sweep->header.taps, channels = zone.channels;
    /* The start of a signal's row has too little history to learn from. */
    const uint32_t frames = sweep->header.columns / channels;
    const uint32_t skipped = sweep->header.skew ? 1 : min_u32(taps + 1, frames / 2);
    const uint32_t places = zone.rows * (frames - skipped);
    const uint32_t samples = round_up(min_u32(zone.samples, places), FIT_BATCH);
    uint32_t sums[2] = {0, 0};
    TEAM_FOR (i, FIT_TERMS * FIT_TERMS)
        fit->products[i / FIT_TERMS][i % FIT_TERMS] = 0;
    for (uint32_t first = 0; first < samples; first += FIT_BATCH) {
        TEAM_FOR (i, FIT_BATCH) {
            const uint32_t place = spot_place(first + i, samples, places - 1);
            const uint32_t row = zone.first_row + place / (frames - skipped);
            const uint32_t column =
                (skipped + place % (frames - skipped)) * channels + zone.channel;
            const uint32_t at = row * sweep->header.columns + column;
            const bool coded = at < sweep->count && !(sweep->mask && bit_at(sweep->mask, at));
            fit->rows[i] = row;
            fit->columns[i] = coded ? column : UINT32_MAX;
            sums[1] += coded;
        }
        team_sync();
        BY_WIDTH(sweep->width, take_terms, team, sweep);
        TEAM_FOR (i, FIT_BATCH)
            sums[0] += scale_terms(fit->terms[i], fit->weights, taps);
        team_sync();
        add_products(fit, taps + 1);
    }
    solve_weights(fit, taps);
    team_sums(sums, 2);
    return 16 * sums[0] / max_u32(sums[1], 1);
}

/* The unused terms are multiplied too, and as subnormal numbers would be slow. */
TEAM_FN void forget_weights(lcz_team *team) {
    TEAM_FOR (i, FIT_BATCH * FIT_TERMS)
        fit_of(team)->terms[i / FIT_TERMS][i % FIT_TERMS] = 0;
    TEAM_FOR (term, FIT_TERMS)
        fit_of(team)->weights[term] = 0;
}

/* Returns whether the series has that shape. */
TEAM_STAGE bool take_shape(lcz_team *team, lcz_sweep *sweep, const lcz_series_plan *plan,
                           uint32_t shape) {
    sweep_fit *fit = fit_of(team);
    team_sync();
    if (TEAM_RANK == 0)
        fit->header = shape_sweep(shape, plan, sweep->count, sweep->based, fit->taps);
    team_sync();
    sweep->header = fit->header;
    if (!sweep_header_valid(&sweep->header, sweep->count, 8))
        return false;
    sweep->rows = sweep_rows(&sweep->header, sweep->count);
    place_taps(team, sweep, (const uint8_t *)fit->taps);
    return true;
}

/* Takes the shape whose weights predict best, in up to two channels. Returns its cost as
 * fit_weights does, or UINT32_MAX where there is none. */
TEAM_FN uint32_t choose_shape(lcz_team *team, lcz_sweep *sweep, const lcz_series_plan *plan) {
    const uint32_t samples = min_u32(sweep->count / 128, SHAPE_SAMPLES - 256) + 256;
    uint32_t best = 0, least = UINT32_MAX;
    for (uint32_t shape = 0; shape < SWEEP_SHAPES; shape++) {
        if (!take_shape(team, sweep, plan, shape))
            continue;
        const uint32_t channels = min_u32(sweep_stride(plan), 2);
        uint32_t sum = 0;
        for (uint32_t round = 0; round < 2 * channels; round++) {
            const fit_zone all = {0, sweep->rows, round / 2, sweep_stride(plan),
                                  samples + round % 2 * samples / 2};
            if (round % 2 == 0)
                forget_weights(team);
            sum += round % 2 * fit_weights(team, sweep, all);
        }
        /* An image has more neighbours to choose a code from, and a volume takes longer. */
        const uint32_t cost = sum / channels + (shape - SHAPE_IMAGE < SURVEY_ROWS ? 0 : 6);
        best = cost < least ? shape : best;
        least = min_u32(least, cost);
    }
    return take_shape(team, sweep, plan, best) ? least : UINT32_MAX;
}

/* Each set starts from the weights of the one before. */
TEAM_FN void fit_sets(lcz_team *team, const lcz_sweep *sweep, bool large, int16_t *weights) {
    const lcz_sweep_header *header = &sweep->header;
    const uint32_t sets = sweep_sets(header, sweep->count);
    /* Few sets can afford more samples. */
    const uint32_t samples = (sets < 8 ? 2048U : 1024U) << 2 * large;
    for (uint32_t channel = 0; channel < header->channels; channel++) {
        forget_weights(team);
        for (uint32_t round = 0; round <= sets; round++) {
            const uint32_t set = minus_or_zero(round, 1), row = set << header->set_log;
            const fit_zone zone = {row, min_u32(sweep->rows - row, 1U << header->set_log), channel,
                                   header->channels, round ? samples : 1024};
            (void)fit_weights(team, sweep, zone);
            TEAM_FOR (tap, header->taps)
                weights[(channel * header->taps + tap) * sets + set] =
                    (int16_t)(fit_of(team)->weights[tap] * (1 << LCZ_WEIGHT_BITS));
        }
    }
    team_sync();
}

/* A warp codes the noted symbols, last first, into words that end at `end`. Returns their number.
 */
TEAM_FN uint32_t push_symbols(lcz_team *team, const lcz_sweep *given, uint16_t *end) {
    team_state_is_shared(team);
    const lcz_sweep sweep = *given;
    const lcz_symbol_tables *symbols = &team->tables.symbols;
    uint32_t states[WARP_SHARE(LCZ_GROUP)], words = 0;
    SWEEP_LANES (i)
        states[WARP_SLOT(i)] = LCZ_RANS_LOW;
    ROLLED for (uint32_t band = group_count(sweep.rows); band-- > 0;) {
        ROLLED for (uint32_t column = band_steps(&sweep, band * LCZ_GROUP); column-- > 0;) {
            const sweep_step step = step_at(&sweep, band * LCZ_GROUP, column);
            SWEEP_LANES (i) {
                const uint32_t lane = LCZ_GROUP - 1 - i;
                const uint32_t entry = lane_element(&sweep, step, lane) < sweep.count
                                           ? sweep_symbols(team)[step.place + lane]
                                           : (uint32_t)SWEEP_NO_SYMBOL;
                const bool coded = entry != SWEEP_NO_SYMBOL;
                const uint32_t frequency = coded ? symbols->frequencies[entry] : UINT32_MAX;
                uint32_t state = states[WARP_SLOT(i)];
                const bool full = state >> (31 - SWEEP_PRECISION) >= frequency;
                uint16_t *word = end - 1 - warp_advance(&words, full);
                if (full || TEAM_SIZE == 1)
                    *word = (uint16_t)state;
                state >>= 16 * full;
                if (coded)
                    states[WARP_SLOT(i)] = (state / frequency << SWEEP_PRECISION) +
                                           state % frequency + symbols->starts[entry];
            }
        }
    }
    SWEEP_LANES (i) {
        (end - words - 1 - LCZ_GROUP)[-(int32_t)i] = (uint16_t)states[WARP_SLOT(i)];
        (end - words - 1)[-(int32_t)i] = (uint16_t)(states[WARP_SLOT(i)] >> 16);
    }
    return words + 2 * LCZ_GROUP;
}

/* Writes the tables and the words. */
TEAM_FN bool encode_sweep_symbols(lcz_team *team, payload_out *out, lcz_sweep *sweep) {
    lcz_symbol_tables *symbols = &team->tables.symbols;
    uint16_t *end = (uint16_t *)(team->scratch + 2 * team->capacity);
    build_tables(symbols, sweep_table_shape(), SWEEP_SYMBOLS);
    TEAM_WARPS (only, 1) {
        const uint32_t words = push_symbols(team, sweep, end);
        if (WARP_RANK == 0)
            team->counter = words;
    }
    team_sync();
    const uint32_t words = sweep->header.words = team->counter;
    uint8_t *last = payload_reserve(out, 2 * SWEEP_TABLES);
    uint8_t *codes = payload_reserve(out, codes_bytes(symbols->last_symbol, SWEEP_TABLES));
    uint8_t *block = payload_reserve(out, 2 * words);
    if (!last || !codes || !block)
        return false;
    team_copy(last, symbols->last_symbol, SWEEP_TABLES);
    team_copy(last + SWEEP_TABLES, symbols->leader, SWEEP_TABLES);
    write_codes(symbols, sweep_table_shape(), codes);
    team_copy(block, (const uint8_t *)(end - words), 2 * words);
    team_sync();
    return true;
}

/* Writes all that follows the series' header. Masked elements hold their neighbour's value, or with
 * lags 0. */
TEAM_STAGE bool encode_sweep(lcz_team *team, payload_out *out, lcz_sweep *sweep,
                             const lcz_series_plan *plan) {
    lcz_sweep_header *header = &sweep->header;
    const uint32_t cost =
        sweep->count < SWEEP_MIN_COUNT ? UINT32_MAX : choose_shape(team, sweep, plan);
    const bool large = plan->sweep >= SWEEP_LARGE;
    /* A sweep of differences is worth a walk only if it promises more than that of the values. */
    if (cost == UINT32_MAX || (!sweep->based && !large && cost + 4 >= team->sweep_cost))
        return false;
    team_sync();
    if (TEAM_RANK == 0)
        team->sweep_cost = cost;
    /* The weights are fitted as often as a small share of the expected size pays for. */
    const uint64_t expected = (uint64_t)sweep->count * (cost + 256) / (8 * 256);
    while (header->set_log < ONE_SET_LOG &&
           WEIGHTS_SHARE * sweep_weight_bytes(header, sweep->count) > expected)
        header->set_log = (uint8_t)max_u32(header->set_log + 1U, SWEEP_BAND_LOG);
    header->first_grade = (uint8_t)min_u32(cost / 128 + 10, 16 * sweep->width);

    uint8_t *header_block = payload_reserve(out, sizeof *header);
    uint8_t *taps = payload_reserve(out, header->taps * (uint32_t)sizeof(lcz_tap));
    uint8_t *weights = payload_reserve(out, (uint32_t)sweep_weight_bytes(header, sweep->count));
    if (!header_block || !taps || !weights || out->at == out->end)
        return false;
    team_copy(taps, (const uint8_t *)fit_of(team)->taps, header->taps * (uint32_t)sizeof(lcz_tap));
    fit_sets(team, sweep, large, (int16_t *)weights);
    sweep->weights = weights;
    sweep->plain = out->base + out->at;
    header->plain_bytes = min_u32(out->end - out->at - 8, round_up(sweep->count * sweep->width, 8));
    TEAM_FOR (i, header->plain_bytes / 8 + 1)
        store_word_8(sweep->plain + 8 * i, 0);
    clear_counts(team);
    const uint32_t plain_bytes = (BY_WIDTH(sweep->width, note_symbols, team, sweep) + 7) / 8;
    if (plain_bytes > header->plain_bytes || !payload_reserve(out, plain_bytes) ||
        !encode_sweep_symbols(team, out, sweep))
        return false;
    header->plain_bytes = plain_bytes;
    if (TEAM_RANK == 0)
        copy_header(header_block, header, sizeof *header);
    return true;
}

#endif
