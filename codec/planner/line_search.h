/* Finds elements that lie on a straight line, as times and coordinates do. Their low bits recur
 * every few elements, which suits many a wrong view, stride and record. */
#ifndef LCZ_CODEC_PLANNER_LINE_SEARCH_H
#define LCZ_CODEC_PLANNER_LINE_SEARCH_H

#include "codec/planner/windows.h"

/* After zigzag. Rounding bends a line by a few units, but on a gentle slope so does noise. */
enum { LINE_MOST_BEND = 6, LINE_SLOPE_OVER_BEND = 4 };
enum { NO_LINE = 255, OFF_LINE_BITS = 160 };
enum { LINE_STRAYS = SPOTS / 16 }; /* the spots that may be off the line */

/* Windows start at round places, where a round slope would never carry. So each spot goes back by
 * a few elements of its own. */
TEAM_FN uint64_t line_element(const lcz_view_state *state, view_shape shape, uint32_t spot,
                              uint32_t index) {
    const uint32_t first = WINDOW_TARGET + shape.head - spot % 8 * shape.width;
    return window_element(state->windows[spot] + first + index * shape.width, shape);
}

/* The bits of the bend at a spot, or NO_LINE where its elements are on no line. */
TEAM_FN uint32_t line_bend(const lcz_view_state *state, view_shape shape, uint32_t spot) {
    const uint32_t unused = 64 - 8 * shape.width;
    const uint64_t middle = line_element(state, shape, spot, 1);
    const uint64_t step = middle - line_element(state, shape, spot, 0);
    const uint64_t slope = zigzag_8(step) >> unused;
    const uint64_t bend = zigzag_8(line_element(state, shape, spot, 2) - middle - step) >> unused;
    return (slope != 0) & (bend <= LINE_MOST_BEND) & (bend <= slope / LINE_SLOPE_OVER_BEND)
               ? bit_length_8(bend)
               : (uint32_t)NO_LINE;
}

/* A view that misplaces bytes is straight too, until a number carries. But its steps take more
 * bits: the next one, or that from the spot before. Only floats end in zeros by nature. */
TEAM_FN uint32_t line_step_bits(const lcz_view_state *state, view_shape shape, uint32_t spot) {
    const uint64_t own = line_element(state, shape, spot, 0);
    const bool is_float = looks_like_float((uint32_t)(own >> 32), shape.width);
    uint32_t bits = 0;
    ROLLED for (uint32_t far = 0; far < 2; far++) {
        const uint64_t step = own - line_element(state, shape, minus_or_zero(spot, far), 1 - far);
        bits += minus_or_zero(bit_length_8(zigzag_8(step)),
                              is_float && step ? trailing_zeros64(step) : 64 - 8 * shape.width);
    }
    return bits;
}

/* Whether a step has two parts with a stretch of equal bits between them. Its element is then a
 * record: a counter beside another one, or beside a flag. */
TEAM_FN bool is_split_step(uint64_t step) {
    uint64_t edges = step ^ step << 1;
    edges >>= trailing_zeros64(edges | UINT64_C(1) << 63);
    uint64_t quiet = ~edges; /* in the end: where 12 bits in a row have no edge */
    EACH (i, 4)
        quiet &= quiet >> min_u32(1U << i, 4);
    return edges >> trailing_zeros64(quiet | UINT64_C(1) << 63) > 1;
}

TEAM_FN bool holds_counters(const lcz_view_state *state, view_shape shape) {
    uint32_t split = 0;
    WARP_FOR (spot, SPOTS)
        split += is_split_step(line_element(state, shape, spot, 1) -
                               line_element(state, shape, spot, 0));
    return warp_sum(split) > LINE_STRAYS;
}

/* Spares most data the search. */
TEAM_FN bool may_be_line(const lcz_view_state *state) {
    uint32_t views = 0;
    WARP_FOR (i, VIEWS - 1) {
        uint32_t bends = 0;
        ROLLED for (uint32_t spot = SPOTS / 8; spot < SPOTS && bends != NO_LINE;
                    spot += SPOTS / 3 + 1) {
            bends |= line_bend(state, shape_of(i + 1), spot);
        }
        views += bends != NO_LINE;
    }
    return warp_sum(views) != 0;
}

/* Returns the view with the shortest steps and bends if it is straight at nearly all spots, and
 * else 0. Bytes, which are view 0, need no help. Each warp finds it by itself. */
TEAM_FN uint32_t find_line_view(const lcz_view_state *state, const lcz_codec_options *options) {
    if (options->record.count || !may_be_line(state))
        return 0;
    uint32_t best = UINT32_MAX;
    ROLLED for (uint32_t view = 0; view < VIEWS; view++) {
        const view_shape shape = shape_of(view);
        if (!view_allowed(shape, options))
            continue;
        uint32_t sums = 0; /* the spots that are off the line, and 8 bits up the cost */
        WARP_FOR (spot, SPOTS) {
            const uint32_t bend = line_bend(state, shape, spot);
            const uint32_t cost = line_step_bits(state, shape, spot) + only_if(shape.head != 0, 2);
            sums += bend == NO_LINE ? (OFF_LINE_BITS << 8) + 1 : (cost + 4 * bend) << 8;
        }
        best = min_u32(best, warp_sum(sums) << 8 | view);
    }
    const bool straight = (best >> 8 & 255) <= LINE_STRAYS;
    return straight && !holds_counters(state, shape_of(best & 255)) ? best & 255 : 0;
}

#endif
