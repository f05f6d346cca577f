/* Reads scattered elements of the input, several at once so that their waits overlap. */
#ifndef LCZ_CODEC_PLANNER_GATHER_H
#define LCZ_CODEC_PLANNER_GATHER_H

#include "codec/numeric/view.h"
#include "codec/numeric/word.h"

enum { GATHER_MOST = 9 };

#define LCZ_TEMPLATE "codec/planner/gather.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

/* `offsets` are in bytes. */
TEAM_FN void W(gather)(const uint8_t *base, bool big_endian, const uint32_t *offsets,
                       uint32_t count, WORD *out) {
    uint32_t all = 0;
    UNROLLED (i, count)
        all |= offsets[i];
    if (team_can_access(base, WIDTH) && team_can_access(base + all % WIDTH, WIDTH)) {
        UNROLLED (i, count)
            out[i] = W(load_word)(base + offsets[i]);
    } else {
        UNROLLED (i, count)
            out[i] = W(load_loose)(base + offsets[i]);
    }
    if (big_endian) {
        UNROLLED (i, count)
            out[i] = W(swap_bytes)(out[i]);
    }
}

/* Every `spacing`-th element from `first` on. */
TEAM_FN void W(gather_run)(lcz_view view, uint32_t first, uint32_t spacing, uint32_t count,
                           WORD *out) {
    uint32_t offsets[GATHER_MOST];
    UNROLLED (i, count)
        offsets[i] = i * spacing * view.step;
    W(gather)(view.first + first * view.step, view.big_endian, offsets, count, out);
}

#endif
