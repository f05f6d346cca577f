/* Template: reads scattered elements of the input, several at once so that their waits overlap. */

#ifndef LCZ_CODEC_PLANNER_GATHER_H
#define LCZ_CODEC_PLANNER_GATHER_H
enum { GATHER_MOST = 9 };

/* A GPU tests the address of each loose load, and that branch would make the loads wait in turn. */
TEAM_FN bool loads_plainly(const uint8_t *at, uint32_t width) {
#ifdef __cplusplus
    return (uintptr_t)at % width == 0;
#else
    (void)at, (void)width;
    return true;
#endif
}
#endif

/* `offsets` are in bytes, and multiples of the width. */
TEAM_FN void W(gather)(const uint8_t *base, bool big_endian, const uint32_t *offsets,
                       uint32_t count, WORD *out) {
    if (loads_plainly(base, WIDTH)) {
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
