/* Stages that move, mark, map and predict the elements of a field. */
#ifndef LCZ_CODEC_CUDA_GENERAL_ELEMENTS_CUH
#define LCZ_CODEC_CUDA_GENERAL_ELEMENTS_CUH

#include "codec/cuda/primitives/column_sums.cuh"
#include "codec/numeric/maps/maps.h"
#include "codec/numeric/view.h"

/* Sets each bit below `count` to `test(i)`, and returns how many of those are ones. */
template <typename Test> TEAM_FN uint32_t mark_each(uint32_t count, uint32_t *marks, Test test) {
    uint32_t ones = 0;
    team_sync();
    TEAM_ROUNDS (i, count) {
        const uint32_t bits = lcz_lanes_ballot(i < count && test(i));
        if (i < count && lcz_lane() == 0)
            marks[i / LCZ_GROUP] = bits, ones += count_bits(bits);
    }
    team_sums(&ones, 1);
    return ones;
}

/* Calls `change(i)` for each element, between barriers. */
template <typename Change> TEAM_FN void change_each(uint32_t count, Change change) {
    team_sync();
    TEAM_FOR (i, count)
        change(i);
    team_sync();
}

/* Replaces each element by `make(i)`, which may read those before it. It goes in rounds from the
 * end, and all threads make each call, also past the last element. */
template <typename Word, typename Make>
TEAM_FN void replace_backwards(Word *elements, uint32_t count, Make make) {
    team_sync();
    TEAM_ROUNDS (back, count) {
        const Word x = make(back < count, count - 1 - back);
        team_sync();
        if (back < count)
            elements[count - 1 - back] = x;
    }
    team_sync();
}

TEAM_FN lcz_column_job column_job(void *elements, uint32_t count, uint32_t lag,
                                  const uint32_t *mask, bool holds) {
    __shared__ uint4 bands[TEAM_MOST_WARPS * LCZ_LANES][2];
    return {in_global(elements), mask, holds, count, lag, bands};
}

#define LCZ_TEMPLATE "codec/cuda/general/elements.cuh"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

TEAM_STAGE void W(load_view)(const lcz_view *view, WORD *elements) {
    const lcz_view own = *view;
    change_each(own.count, [=](uint32_t i) {
        const WORD x = W(load_loose)(own.first + i * own.step);
        elements[i] = own.big_endian ? W(swap_bytes)(x) : x;
    });
}

TEAM_STAGE void W(store_view)(const lcz_view *view, const uint8_t *work) {
    const lcz_view own = *view;
    change_each(own.count, [=](uint32_t i) {
        const WORD x = ((const WORD *)work)[i];
        W(store_loose)(own.first + i * own.step, own.big_endian ? W(swap_bytes)(x) : x);
    });
}

TEAM_STAGE void W(mark_equal)(const WORD *elements, uint32_t count, WORD value, uint32_t *marks) {
    mark_each(count, marks, [=](uint32_t i) { return elements[i] == value; });
}

TEAM_STAGE void W(mark_repeats)(const WORD *elements, uint32_t count, uint32_t *marks) {
    mark_each(count, marks, [=](uint32_t i) { return i && elements[i] == elements[i - 1]; });
}

TEAM_STAGE void W(fill_masked)(WORD *elements, uint32_t count, const uint32_t *mask, WORD fill) {
    change_each(count, [=](uint32_t i) { elements[i] = bit_at(mask, i) ? fill : elements[i]; });
}

/* Lists the elements whose bit is `wanted`. The list may be their own array. */
TEAM_STAGE void W(list_elements)(const WORD *elements, const uint32_t *bits, bool wanted,
                                 uint32_t count, WORD *list) {
    uint32_t done = 0;
    team_sync();
    TEAM_ROUNDS (i, count) {
        const bool listed = i < count && bit_at(bits, i) == wanted;
        const WORD x = listed ? elements[i] : 0;
        const uint32_t at = team_advance(&done, listed);
        if (listed)
            list[at] = x;
    }
    team_sync();
}

TEAM_FN void W(gather_marked)(const WORD *elements, const uint32_t *marks, uint32_t count,
                              WORD *list) {
    W(list_elements)(elements, marks, true, count, list);
}

TEAM_FN void W(compact)(WORD *elements, uint32_t count, const uint32_t *mask) {
    W(list_elements)(elements, mask, false, count, elements);
}

TEAM_STAGE void W(expand)(WORD *elements, uint32_t count, const uint32_t *mask,
                          uint32_t kept_count) {
    uint32_t done = 0;
    replace_backwards(elements, count, [&](bool real, uint32_t i) {
        const bool kept = real && !bit_at(mask, i);
        const uint32_t later = team_advance(&done, kept);
        return kept ? elements[kept_count - 1 - later] : (WORD)0;
    });
}

TEAM_STAGE void W(difference)(WORD *elements, uint32_t count, uint32_t lag, const uint32_t *mask) {
    replace_backwards(elements, count, [=](bool real, uint32_t i) {
        if (!real || i < lag)
            return real ? elements[i] : (WORD)0;
        return (WORD)(mask && bit_at(mask, i) ? 0 : elements[i] - elements[i - lag]);
    });
}

TEAM_STAGE void W(follow_columns)(WORD *elements, uint32_t count, uint32_t lag,
                                  const uint32_t *mask, bool holds) {
    W(sum_columns)(column_job(elements, count, lag, mask, holds), 0);
}

TEAM_FN void W(accumulate)(WORD *elements, uint32_t count, uint32_t lag, const uint32_t *mask) {
    W(follow_columns)(elements, count, lag, mask, false);
}

TEAM_FN void W(hold)(WORD *elements, uint32_t count, uint32_t lag, const uint32_t *mask) {
    W(follow_columns)(elements, count, lag, mask, true);
}

TEAM_STAGE uint32_t W(map_elements)(const W(map) * given, const uint8_t *grids, WORD *elements,
                                    uint32_t count, const uint32_t *mask, uint32_t *marks,
                                    WORD *misses) {
    W(map) map = *given;
    return mark_each(count, marks, [&](uint32_t i) {
        const WORD x = elements[i];
        W(enter_group)(&map, map.form, grids, i / LCZ_GROUP);
        const WORD k = elements[i] = W(map_forward)(&map, map.form, x);
        const WORD miss = misses[i] = (WORD)(x - W(map_inverse)(&map, map.form, k));
        return miss && !(mask && bit_at(mask, i));
    });
}

TEAM_STAGE void W(unmap_elements)(const W(map) * given, const uint8_t *grids, WORD *elements,
                                  uint32_t count) {
    W(map) map = *given;
    change_each(count, [&](uint32_t i) {
        W(enter_group)(&map, map.form, grids, i / LCZ_GROUP);
        elements[i] = W(map_inverse)(&map, map.form, elements[i]);
    });
}

#endif
