/* What the slices of a series share: the places of their pieces, and the history of their lags. */
#ifndef LCZ_CODEC_CUDA_STAGES_SERIES_JOB_CUH
#define LCZ_CODEC_CUDA_STAGES_SERIES_JOB_CUH

#include "codec/cuda/stages/slices.cuh"

#include <stdlib.h>

/* Prefix sums of `COUNT` words over the team. They take one barrier, so another must pass before
 * the same `slot` is used again. Replaces each amount by the sum of the lower threads'. */
template <uint32_t COUNT>
TEAM_FN void sum_lower(uint32_t slot, uint32_t *amounts, uint32_t *totals) {
    uint4 *parts = team_slices()->parts[slot];
    uint32_t inclusive[COUNT];
    EACH (i, COUNT)
        inclusive[i] = amounts[i];
    lcz_lanes_inclusive_sums<COUNT>(inclusive);
    EACH (i, COUNT) {
        if (lcz_lane() == LCZ_LANES - 1)
            ((uint32_t *)&parts[i])[lcz_warp_index()] = inclusive[i];
    }
    team_sync();
    EACH (i, COUNT) {
        const uint4 all = parts[i];
        const uint32_t half = all.x + all.y;
        amounts[i] = inclusive[i] - amounts[i] + (lcz_warp_index() & 2 ? half : 0) +
                     (lcz_warp_index() & 1 ? (lcz_warp_index() & 2 ? all.z : all.x) : 0);
        totals[i] = half + all.z + all.w;
    }
}

/* The pieces of a group, counted in the fields of two words, which a round's total fits. The
 * escapes' bytes go above the planes. */
enum : uint32_t { ESCAPES_SHIFT = 12 };

TEAM_FN void count_pieces(uint32_t bits, uint32_t *counts) {
    counts[0] += (bits & 1) | (bits & 2) << 9 | (bits & 4) << 18;
    counts[1] += bits / 8;
}

TEAM_FN piece_cursor skip_pieces(const piece_cursor &from, const uint32_t *counts) {
    return {from.planes + 32 * (counts[1] & ((1U << ESCAPES_SHIFT) - 1)),
            from.nibbles + 16 * (counts[0] >> 20), from.pairs + 8 * (counts[0] >> 10 & 1023),
            from.singles + 4 * (counts[0] & 1023), from.escapes + (counts[1] >> ESCAPES_SHIFT)};
}

/* The cursor of this thread's `line`. `done` moves on to the round's end. */
TEAM_FN piece_cursor find_pieces(piece_cursor *done, uint32_t line, const uint32_t *counts) {
    uint32_t lower[2] = {counts[0], counts[1]}, totals[2];
    sum_lower<2>(line / TEAM_SIZE % 2, lower, totals);
    const piece_cursor own = skip_pieces(*done, lower);
    *done = skip_pieces(*done, totals);
    return own;
}

/* For each lag and each slice but the last, the stages keep as much of the slice's end as the lag
 * reaches back. Lags of a whole slice or more thus find all earlier slices in a row. */
TEAM_FN uint32_t history_span(uint32_t lag, uint32_t width) {
    return min_u32(round_up(lag * width, SWIZZLE_PERIOD), SLICE_BYTES);
}

TEAM_FN bool lag_needs_history(const lcz_prediction &prediction, uint32_t lag) {
    return lag > 1 || (lag == 1 && prediction.mask);
}

TEAM_FN bool needs_history(const lcz_prediction &prediction) {
    const uint32_t *lags = prediction.lags;
    return lag_needs_history(prediction, lags[0] | lags[1] | lags[2] | lags[3]);
}

/* In two buffers. It always does for the predictors of the levels without trials. */
TEAM_FN bool history_fits(const lcz_team *team, const lcz_prediction *prediction, uint32_t width) {
    uint32_t spans = 0;
    EACH (i, LCZ_MAX_LAGS)
        spans += history_span(prediction->lags[i], width);
    return spans * ((prediction->count * width - 1) / SLICE_BYTES) <= 2 * team->capacity;
}

/* One thread calls this, between barriers. */
TEAM_FN void start_series_job(const lcz_series &series, const lcz_residual_form &form) {
    series_job *job = &team_slices()->job;
    const uint32_t fused[LCZ_MAX_LAGS] = {form.difference, 0, 0, 0};
    const lcz_prediction prediction =
        form.prediction.count ? form.prediction
                              : make_prediction(fused, nullptr, series.count, SOURCE_BUFFER);
    uint32_t ones = 0;
    EACH (i, LCZ_MAX_LAGS)
        ones += prediction.lags[i] == 1 && !prediction.mask;
    job->series = series;
    job->form = form;
    job->form.prediction = prediction;
    job->ones = ones;
    job->done = {0, series.low.nibbles, series.low.pairs, series.low.singles, 0};
}

#endif
