/* One page to its differences and back, on the CPU. */
#ifndef LCZ_CODEC_BASE_CPU_PAGES_H
#define LCZ_CODEC_BASE_CPU_PAGES_H

#include "codec/base/samples.h"

#define LCZ_TEMPLATE "codec/base/cpu_pages.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

TEAM_FN WORD W(in_byte_order)(WORD x, bool big_endian) {
    return big_endian ? W(swap_bytes)(x) : x;
}

/* With constants for `restores` and `big_endian`, the compiler makes vectors of this. */
TEAM_FN void W(combine)(bool restores, bool big_endian, lcz_base_form form,
                        const uint8_t *restrict from, const uint8_t *restrict base,
                        uint8_t *restrict to, uint32_t count) {
    const WORD floats = (WORD)(0 - (WORD)form.is_float), zigzag = (WORD)(0 - (WORD)form.zigzag);
    for (size_t at = 0; at < (size_t)count * WIDTH; at += WIDTH) {
        const WORD old = W(ordered)(W(in_byte_order)(W(load_word)(base + at), big_endian), floats);
        WORD x = W(in_byte_order)(W(load_word)(from + at), big_endian);
        if (restores) {
            x = W(ordered)((WORD)((x ^ ((x ^ W(unzigzag)(x)) & zigzag)) + old), floats);
        } else {
            x = (WORD)(W(ordered)(x, floats) - old);
            x ^= (WORD)((x ^ W(zigzag)(x)) & zigzag);
        }
        W(store_word)(to + at, W(in_byte_order)(x, big_endian));
    }
}

TEAM_FN void W(move)(bool restores, const uint8_t *from, uint8_t *to, size_t index,
                     const uint8_t *keys, uint32_t *places) {
    const size_t sorted = places[keys[index]]++;
    memcpy(to + (restores ? index : sorted) * WIDTH, from + (restores ? sorted : index) * WIDTH,
           WIDTH);
}

/* A counting sort by the base's keys, or its inverse. Each run has counters of its own, so that
 * neighbours with one key need not wait for each other. */
TEAM_FN void W(sort)(bool restores, lcz_base_form form, const uint8_t *restrict from,
                     const uint8_t *restrict base, uint8_t *restrict to, uint32_t count,
                     uint8_t *restrict keys) {
    enum { RUNS = 4 };
    const uint32_t each = count / RUNS;
    uint32_t places[RUNS][LCZ_BASE_KEYS] = {{0}};
    for (size_t i = 0; i < count; i++)
        keys[i] = (uint8_t)W(sort_key)(
            W(in_byte_order)(W(load_word)(base + i * WIDTH), form.big_endian), form.order);
    for (size_t i = 0; i < each; i++)
        UNROLLED (run, RUNS)
            places[run][keys[(size_t)run * each + i]]++;
    for (size_t i = (size_t)RUNS * each; i < count; i++)
        places[RUNS - 1][keys[i]]++;
    for (uint32_t i = 0, before = 0; i < LCZ_BASE_KEYS * RUNS; i++)
        places[i % RUNS][i / RUNS] = team_advance(&before, places[i % RUNS][i / RUNS]);
    for (size_t i = 0; i < each; i++)
        UNROLLED (run, RUNS)
            W(move)(restores, from, to, (size_t)run * each + i, keys, places[run]);
    for (size_t i = (size_t)RUNS * each; i < count; i++)
        W(move)(restores, from, to, i, keys, places[RUNS - 1]);
}

#endif
