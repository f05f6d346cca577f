/* Histogram by sorting. It needs no atomics and takes values of any width. */
#ifndef LCZ_CODEC_SECTIONS_HISTOGRAM_H
#define LCZ_CODEC_SECTIONS_HISTOGRAM_H

#include "codec/sections/stages.h"

#define LCZ_TEMPLATE "codec/sections/histogram.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

/* Sorts `keys`, using `other` of the same size, and returns how many are distinct. Those are left
 * in order in `*distinct`, which is one of the two arrays. The first 257 entries of `run_starts`
 * get where each one's run starts, and the entry after the last gets `count`: the difference of
 * two neighbours is a count. */
TEAM_FN uint32_t W(histogram_by_sorting)(lcz_team *team, WORD *keys, WORD *other, uint32_t count,
                                         WORD **distinct, uint32_t *run_starts) {
    const WORD *sorted = W(sort)(team->tables.digits, keys, other, count);
    WORD *kept = sorted == keys ? other : keys;
    uint32_t done = 0;
    TEAM_ROUNDS (i, count) {
        bool starts_run = i < count && (i == 0 || sorted[i] != sorted[i - 1]);
        uint32_t at = team_advance(&done, starts_run);
        if (starts_run)
            kept[at] = sorted[i];
        if (starts_run && at <= 256)
            run_starts[at] = i;
    }
    if (TEAM_RANK == 0 && done <= 256)
        run_starts[done] = count;
    team_sync();
    *distinct = kept;
    return done;
}

#endif
