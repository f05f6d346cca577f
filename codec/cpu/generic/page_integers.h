/* A list of integers in a page, on the CPU: its predictor, and the series of its residuals. */
#ifndef LCZ_CODEC_CPU_GENERIC_PAGE_INTEGERS_H
#define LCZ_CODEC_CPU_GENERIC_PAGE_INTEGERS_H

#include "codec/cpu/generic/difference.h"
#include "codec/cpu/generic/elimination.h"
#include "codec/cpu/generic/page_series.h"

#define LCZ_TEMPLATE "codec/cpu/generic/page_integers.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

/* Takes the differences at `lag` within each column of `length` elements, or `undoes` them. */
TEAM_STAGE void W(lag_in_columns)(WORD *elements, uint32_t count, uint32_t length, uint32_t lag,
                                  bool undoes) {
    const uint32_t rows = (length - 1) / lag;
    for (WORD *column = elements; column < elements + count; column += length) {
        for (uint32_t step = 0; step < rows; step++) {
            const uint32_t first = (undoes ? step + 1 : rows - step) * lag;
            WORD *restrict own = column + first;
            const WORD *restrict above = own - lag;
            TEAM_FOR (i, min_u32(lag, length - first))
                own[i] = (WORD)(undoes ? own[i] + above[i] : own[i] - above[i]);
        }
    }
}

/* Applies the lags, and what has to come before them. Returns what is left for the series. */
TEAM_FN page_residuals W(apply_page_lags)(WORD *elements, uint32_t count, uint32_t kept,
                                          const uint32_t *mask, lcz_page_predictor predictor,
                                          uint32_t column) {
    page_residuals left = {predictor.bias, predictor.order, predictor.zigzag};
    if (!predictor.lags[0])
        return left;
    if (mask) {
        const page_residuals first = {left.bias, min_u32(left.order, 1), false};
        W(make_page_residuals)(elements, kept, first);
        W(expand)(elements, count, mask, kept);
        left.order -= first.order;
        left.bias = 0;
    }
    for (uint32_t i = 0; i < LCZ_PAGE_LAGS && predictor.lags[i]; i++, left.bias = 0) {
        if (i && column)
            W(lag_in_columns)(elements, count, column, predictor.lags[i], false);
        else
            W(difference)(elements, count, predictor.lags[i], mask);
        W(add_to_first)(elements, predictor.lags[i], (WORD)(0 - left.bias));
    }
    if (mask)
        W(compact)(elements, count, mask);
    return left;
}

/* The `kept` elements are destroyed. With fewer than `count`, they are those that memory->mask
 * keeps. `column`: the elements in one if the second lag keeps to columns, and else 0. */
TEAM_STAGE void W(write_integers)(lcz_page_memory *memory, page_cursor *out, WORD *elements,
                                  uint32_t count, uint32_t kept, lcz_page_predictor predictor,
                                  uint32_t column, lcz_series_style style) {
    page_write_predictor(out, &predictor, WIDTH);
    const page_residuals left = W(apply_page_lags)(
        elements, count, kept, kept < count ? memory->mask : NULL, predictor, column);
    W(write_page_series)(memory, out, elements, kept, left, style);
}

/* Leaves the integers of the `kept` elements. `mask` is null where all are kept. */
TEAM_STAGE void W(read_integers)(lcz_page_memory *memory, page_cursor *in, WORD *elements,
                                 uint32_t count, uint32_t kept, const uint32_t *mask,
                                 uint32_t column) {
    const lcz_page_predictor predictor = memory->report.predictor = page_read_predictor(in, WIDTH);
    const bool lagged = predictor.lags[0] != 0;
    /* Only under a mask does the order of the differences matter. */
    const uint32_t last_order = only_if(lagged && mask, min_u32(predictor.order, 1));
    const page_residuals inner = {lagged ? 0 : predictor.bias, predictor.order - last_order,
                                  predictor.zigzag};
    W(read_page_series)(memory, in, elements, kept, inner);
    if (!lagged || page_failed(in))
        return;
    if (mask)
        W(expand)(elements, count, mask, kept);
    if (predictor.lags[1] && column)
        W(lag_in_columns)(elements, count, column, predictor.lags[1], true);
    else if (predictor.lags[1])
        W(accumulate)(elements, count, predictor.lags[1], mask);
    W(add_to_first)(elements, min_u32(predictor.lags[0], count), mask ? 0 : (WORD)predictor.bias);
    W(accumulate)(elements, count, predictor.lags[0], mask);
    if (!mask)
        return;
    W(compact)(elements, count, mask);
    W(add_to_first)(elements, last_order ? 1 : kept, (WORD)predictor.bias);
    if (last_order)
        W(accumulate)(elements, kept, 1, NULL);
}

TEAM_FN void W(read_list)(lcz_page_memory *memory, page_cursor *in, WORD *elements,
                          uint32_t count) {
    W(read_integers)(memory, in, elements, count, count, NULL, 0);
}

#endif
