/* Writes a list of integers: its predictor, and the series of its residuals. */
#ifndef LCZ_CODEC_CUDA_RESIDENT_INTEGERS_ENCODE_CUH
#define LCZ_CODEC_CUDA_RESIDENT_INTEGERS_ENCODE_CUH

#include "codec/cuda/resident/moves.cuh"
#include "codec/cuda/resident/series_encode.cuh"

/* A predictor in few registers. */
struct found_predictor {
    uint64_t bias;
    uint32_t word;
};

#define LCZ_TEMPLATE "codec/cuda/resident/integers_encode.cuh"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

/* Applies the lags, and what has to come before them. Returns the order that is left. */
TEAM_FN uint32_t W(apply_lags)(found_predictor found) {
    const lcz_page_predictor predictor = predictor_of_word(found.word, found.bias);
    const uint32_t &count = writer()->kept, &total = writer()->total;
    if (count < total) {
        W(subtract_lag)(predictor.order ? 1 : total, (WORD)predictor.bias);
        W(spread)(on_chip()->mask, false, total, 0, false);
    }
    W(subtract_lag)(predictor.lags[0], count < total ? 0 : (WORD)predictor.bias);
    if (predictor.lags[1] && count < total)
        W(clear_masked)(total);
    if (predictor.lags[1])
        W(subtract_lag)(predictor.lags[1], 0);
    if (count < total)
        W(compact)(on_chip()->mask, false, total);
    return minus_or_zero(predictor.order, count < total);
}

/* Also writes it. It starts after a barrier. */
TEAM_STAGE found_predictor W(find_predictor)(uint32_t count, bool main) {
    lcz_predictor_job job =
        main ? field_job(&writer()->page.cut, count, encoder()->spots) : side_job(count);
    if (count < job.total && has_lags(&job))
        job.kept = on_chip()->kept;
    const lcz_page_predictor predictor =
        W(choose_predictor)(&encoder()->scores, (const WORD *)on_chip()->work, &job);
    write_front(
        [&](page_cursor *out, lcz_page_field *) { page_write_predictor(out, &predictor, WIDTH); });
    return {predictor.bias, predictor_word(&predictor)};
}

/* The list is destroyed. A main list holds the elements that the field's mask keeps. It starts
 * after a barrier, and ends with one. */
TEAM_FN void W(write_integers)(const uint32_t &count, bool main) {
    const found_predictor found = W(find_predictor)(count, main);
    const lcz_page_predictor predictor = predictor_of_word(found.word, found.bias);
    const bool lagged = main && predictor.lags[0];
    const uint32_t order = lagged ? W(apply_lags)(found) : predictor.order;
    W(write_series)
    (count, lagged ? 0 : (WORD)found.bias, order, predictor.zigzag,
     usual_style(encoder()->rice_gain, main));
}

TEAM_STAGE void W(write_list)(uint32_t count) {
    team_sync();
    W(write_integers)(count, false);
}

#endif
