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

/* Applies the lags, and what has to come before them. Returns what is left to do. */
TEAM_STAGE found_predictor W(apply_lags)(found_predictor found) {
    const lcz_page_predictor predictor = predictor_of_word(found.word, found.bias);
    const uint32_t &count = writer()->page.kept, &total = writer()->page.total;
    if (count < total) {
        W(subtract_lag)(predictor.order ? 1 : total, (WORD)predictor.bias);
        W(spread)(on_chip()->mask, false, total, 0, false);
    }
    W(subtract_lag)(predictor.lags[0], count < total ? 0 : (WORD)predictor.bias);
    if (predictor.lags[1] && count < total)
        W(clear_masked)(total);
    if (WIDTH <= 2 && writer()->page.header.flags & PAGE_BY_COLUMN)
        W(lag_in_columns)(total, predictor.lags[0], predictor.lags[1], false);
    else if (predictor.lags[1])
        W(subtract_lag)(predictor.lags[1], 0);
    if (count < total)
        W(compact)(on_chip()->mask, false, total);
    return {0, found.word - (predictor.order && count < total)};
}

/* It starts after a barrier. */
TEAM_STAGE found_predictor W(find_predictor)() {
    lcz_predictor_job job =
        field_job(&writer()->page.cut, writer()->page.kept, encoder()->rice_gain);
    if (job.count < job.total && has_lags(&job))
        job.kept = list_kept_groups(on_chip()->kept, on_chip()->mask, job.total);
    const lcz_page_predictor predictor =
        W(choose_predictor)(&encoder()->scores, (const WORD *)on_chip()->work, &job);
    lcz_page_field &header = writer()->page.header;
    if (TEAM_RANK == 0 && keeps_to_columns(predictor.lags, job.column, WIDTH) &&
        field_is_plain(header))
        header.flags |= PAGE_BY_COLUMN;
    warp_sync();
    return {predictor.bias, predictor_word(&predictor)};
}

/* Completes the field with the elements that its mask keeps. It starts after a barrier. */
TEAM_FN void W(write_integers)() {
    const page_writer *own = writer();
    found_predictor found;
    if (encoder()->searches && own->page.planned.lag <= 1) {
        found = W(find_predictor)();
    } else {
        const lcz_page_predictor planned = planned_predictor(own->page.planned, W(work_at)(0));
        found = {planned.bias, predictor_word(&planned)};
    }
    const lcz_page_predictor predictor = predictor_of_word(found.word, found.bias);
    write_front([&](page_cursor *out, lcz_page_field *header) {
        page_write_at(out, own->header_at, header, sizeof *header);
        page_write_predictor(out, &predictor, WIDTH);
    });
    if (predictor.lags[0])
        found = W(apply_lags)(found);
    const lcz_page_predictor left = predictor_of_word(found.word, found.bias);
    W(write_series)
    (own->page.kept, (WORD)left.bias, left.order, left.zigzag, main_style(encoder()->rice_gain));
}

/* `list` is a SIDE_, and is destroyed. It starts and ends with a barrier. */
TEAM_STAGE void W(write_list)(uint32_t list, uint32_t count) {
    team_sync();
    const lcz_page_predictor predictor = side_predictor(list, W(work_at)(0));
    write_front(
        [&](page_cursor *out, lcz_page_field *) { page_write_predictor(out, &predictor, WIDTH); });
    const lcz_series_style style = side_style(encoder()->rice_gain, count);
    W(write_series)(count, (WORD)predictor.bias, predictor.order, predictor.zigzag, style);
}

#endif
