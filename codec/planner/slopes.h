/* The row search's readings of a span. A slope is a difference at the record stride. */
#ifndef LCZ_CODEC_PLANNER_SLOPES_H
#define LCZ_CODEC_PLANNER_SLOPES_H

#include "codec/planner/element_cost.h"

enum { SLOPE_LANES = 32, SLOPE_BATCH = 8, SLOPE_BLOCK = SLOPE_LANES * SLOPE_BATCH };
enum { LAG_BATCH = 8, ROW_SAMPLES = 256 };
enum { ROW_MOST_GAIN = 128, ROW_MOST_LOSS = 48 }; /* sixteenths of a bit */

typedef struct {
    lcz_view view; /* of whole elements, so its step is their width */
    uint32_t stride;
    uint32_t longest; /* lag that leaves a chunk something to predict */
} row_span;

#define LCZ_TEMPLATE "codec/planner/slopes.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

/* Swapping here, and not in the gathers, lets both wait at once. */
TEAM_FN WORD W(slope)(WORD x, WORD before, bool big_endian) {
    return (WORD)(big_endian ? W(swap_bytes)(x) - W(swap_bytes)(before) : x - before);
}

/* `indices` are at least the stride. */
TEAM_FN void W(gather_slopes)(row_span span, const uint32_t *indices, uint32_t count, WORD *out) {
    uint32_t offsets[GATHER_MOST];
    WORD before[GATHER_MOST];
    UNROLLED (i, count)
        offsets[i] = (indices[i] - span.stride) * WIDTH;
    W(gather)(span.view.first, false, offsets, count, before);
    W(gather)(span.view.first + span.stride * WIDTH, false, offsets, count, out);
    UNROLLED (i, count)
        out[i] = W(slope)(out[i], before[i], span.view.big_endian);
}

TEAM_FN uint32_t W(slope_size)(row_span span, uint32_t index) {
    WORD slope;
    W(gather_slopes)(span, &index, 1, &slope);
    return W(signed_size)(slope);
}

/* How far a slope is from that of the element before. */
TEAM_FN uint32_t W(slope_change)(row_span span, uint32_t index) {
    const uint32_t indices[2] = {index, index - 1};
    WORD slopes[2];
    W(gather_slopes)(span, indices, 2, slopes);
    return W(signed_size)((WORD)(slopes[0] - slopes[1]));
}

/* Cuts slopes to a byte each: 128, plus or minus their size above `floor`. `count` is a multiple
 * of SLOPE_BLOCK. The caller places a barrier after it. */
TEAM_FN void W(take_slopes)(uint8_t *__restrict slopes, row_span span, uint32_t start,
                            uint32_t count, uint32_t floor) {
    const uint8_t *first = span.view.first + start * WIDTH;
    TEAM_WARPS (block, count / SLOPE_BLOCK) {
        WARP_FOR (lane, SLOPE_LANES) {
            const size_t at = (size_t)block * SLOPE_BLOCK + lane;
            uint32_t offsets[SLOPE_BATCH];
            WORD own[SLOPE_BATCH];
            WORD before[SLOPE_BATCH];
            UNROLLED (i, SLOPE_BATCH)
                offsets[i] = i * SLOPE_LANES * WIDTH;
            const uint8_t *from = first + at * WIDTH;
            W(gather)(from, false, offsets, SLOPE_BATCH, own);
            W(gather)(from - span.stride * WIDTH, false, offsets, SLOPE_BATCH, before);
            UNROLLED (i, SLOPE_BATCH) {
                const WORD slope = W(slope)(own[i], before[i], span.view.big_endian);
                const uint32_t size = min_u32(max_u32(W(signed_size)(slope), floor) - floor, 127);
                slopes[at + i * SLOPE_LANES] =
                    (uint8_t)(slope >> (BITS - 1) ? 128 - size : 128 + size);
            }
        }
    }
}

/* Adds one thread's share of the two-dimensional residuals' costs at LAG_BATCH lags. The edge of a
 * mask would outweigh many ordinary samples, so each one's change is bounded. */
TEAM_FN void W(add_lag_costs)(row_span span, const uint32_t *lags, uint32_t samples,
                              uint32_t *costs) {
    const uint32_t low = span.longest + span.stride;
    /* Each spot is a trip to memory for each lag, so a rough scoring takes longer runs. */
    const uint32_t run_log = samples > ROW_SAMPLES ? 2 : 3;
    const uint32_t run = 1U << run_log;
    TEAM_FOR (sample, samples) {
        uint32_t indices[LAG_BATCH + 1];
        WORD slopes[LAG_BATCH + 1];
        indices[LAG_BATCH] =
            low + (sample & (run - 1)) +
            spot_place(sample >> run_log, samples >> run_log, span.view.count - low - run);
        UNROLLED (i, LAG_BATCH)
            indices[i] = indices[LAG_BATCH] - lags[i];
        W(gather_slopes)(span, indices, LAG_BATCH + 1, slopes);
        const uint32_t plain = W(signed_size)(slopes[LAG_BATCH]);
        EACH (i, LAG_BATCH) {
            const uint32_t size = W(signed_size)((WORD)(slopes[LAG_BATCH] - slopes[i]));
            costs[i] +=
                min_u32(minus_or_zero(size + ROW_MOST_GAIN, plain), ROW_MOST_GAIN + ROW_MOST_LOSS);
        }
    }
}

#endif
