/* Finds the view of bytes that are nearly all zero. Their differences say little, but the others
 * then start at one place within an element. */
#ifndef LCZ_CODEC_PLANNER_SPARSE_SEARCH_H
#define LCZ_CODEC_PLANNER_SPARSE_SEARCH_H

#include "codec/planner/windows.h"

enum { SPARSE_SPOTS = 512, SPARSE_RUN = 8, TELLING_STARTS = 48 };

/* The top bit of each byte that is not zero. */
TEAM_FN uint64_t nonzero_bytes(uint64_t word) {
    const uint64_t low = UINT64_C(0x7F7F7F7F7F7F7F7F);
    return (((word & low) + low) | word) & ~low;
}

TEAM_FN uint32_t count_nonzero(uint64_t tops) {
    return count_bits((uint32_t)(tops | tops >> 33));
}

/* Returns VIEWS unless most elements are zero, and the others short or full. All views are scored,
 * and the best has `scored_width`. */
TEAM_FN uint32_t find_sparse_view(lcz_view_state *state, const uint8_t *src, uint32_t size,
                                  uint32_t scored_width) {
    uint32_t sums[2] = {0, 0}; /* of the bytes that are not zero, and of those that follow a zero */
    TEAM_FOR (i, sizeof state->windows / 8) {
        const uint64_t tops = nonzero_bytes(load_word_8((const uint8_t *)state->windows + 8 * i));
        sums[0] += count_nonzero(tops);
        sums[1] += count_nonzero(tops & ~(tops << 8));
    }
    uint32_t *starts =
        state->seen; /* by place among eight bytes, and then all bytes that are not zero */
    TEAM_FOR (i, 9)
        starts[i] = 0;
    team_sums(sums, 2);
    if (sums[0] > sizeof state->windows * 3 / 8 || sums[0] > 10 * sums[1] + TELLING_STARTS / 4)
        return VIEWS;
    const lcz_view words = {(uint8_t *)src, size / 8, 8, false};
    const uint32_t spots =
        min_u32(sums[1] < TELLING_STARTS ? SPARSE_SPOTS : 2 * SPOTS, words.count / SPARSE_RUN);
    TEAM_FOR (spot, spots) {
        uint64_t run[SPARSE_RUN];
        uint64_t before = 0;
        gather_run_8(words, spot_place(spot, spots, words.count - SPARSE_RUN), 1, SPARSE_RUN, run);
        EACH (i, SPARSE_RUN) {
            const uint64_t tops = nonzero_bytes(run[i]);
            if (tops)
                team_add(&starts[8], count_nonzero(tops));
            for (uint64_t left = tops & ~(tops << 8 | before >> 56); left; left &= left - 1)
                team_add(&starts[trailing_zeros64(left) / 8], 1);
            before = tops;
        }
    }
    team_sync();
    uint32_t all = 0;
    EACH (i, 8)
        all += starts[i];
    uint32_t view = 0;
    ROLLED for (uint32_t other = 1; other < VIEWS; other += 2) {
        uint32_t own = 0;
        for (uint32_t i = shape_of(other).head; i < 8; i += shape_of(other).width)
            own += starts[i];
        view = 4 * own >= 3 * all + 8 ? other : view;
    }
    const uint32_t covered = all * shape_of(view).width;
    const bool short_values = 8 * starts[8] <= (view ? 18 : 13) * all;
    /* Floats fill their elements, and so start in the same place in either byte order. With the
     * zeros beside them they score as wider ones. */
    const bool full = view && shape_of(view).width < scored_width &&
                      covered < spots * SPARSE_RUN * 8 * 3 / 16 && 8 * starts[8] >= 7 * covered &&
                      2 * starts[8] <= 3 * covered;
    team_sync();
    if (covered >= spots * SPARSE_RUN * 8 * 7 / 16 || !(short_values || full))
        return VIEWS;
    return view + (!short_values && state->totals[view + 1] < state->totals[view]);
}

#endif
