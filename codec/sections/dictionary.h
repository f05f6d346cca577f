/* Replaces elements by their ranks in the sorted list of their distinct values. */
#ifndef LCZ_CODEC_SECTIONS_DICTIONARY_H
#define LCZ_CODEC_SECTIONS_DICTIONARY_H

#include "codec/numeric/order.h"
#include "codec/sections/histogram.h"

#define LCZ_TEMPLATE "codec/sections/dictionary.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH) && WIDTH >= 2

/* Returns how many values there are, or 0, with the elements as they were, for too many. */
TEAM_STAGE uint32_t W(rank_by_sorting)(lcz_team *team, WORD *elements, uint32_t count,
                                       bool is_float) {
    const W(order) order = {is_float, elements[count / 2]};
    WORD *keys = (WORD *)team->list;
    TEAM_FOR (i, count)
        keys[i] = W(sort_key)(order, elements[i]);
    team_sync();
    const uint32_t distinct =
        W(histogram_by_sorting)(team, keys, (WORD *)team->each, count, &keys, team->run_starts);
    /* Ranks have to be positive as signed numbers too. */
    if (distinct > count - count / 8 || (WIDTH == 2 && distinct > 1U << 15))
        return 0;
    WORD *values = (WORD *)team->values;
    TEAM_FOR (rank, distinct)
        values[rank] = W(key_value)(order, keys[rank]);
    TEAM_FOR (i, count)
        elements[i] = (WORD)W(rank_of_key)(keys, distinct, W(sort_key)(order, elements[i]));
    team_sync();
    return distinct;
}

#endif
