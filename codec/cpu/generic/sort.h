/* Radix sort on the CPU. */
#ifndef LCZ_CODEC_CPU_GENERIC_SORT_H
#define LCZ_CODEC_CPU_GENERIC_SORT_H

#include "codec/numeric/word.h"

#define LCZ_TEMPLATE "codec/cpu/generic/sort.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

/* Returns whichever of the two arrays ends up sorted. `digits` is room for 8 rows. */
TEAM_STAGE WORD *W(sort)(uint32_t (*digits)[256], WORD *keys, WORD *other, uint32_t count) {
    WORD varying = 0;
    TEAM_FOR (i, count)
        varying |= keys[i] ^ keys[0];
    memset(digits, 0, WIDTH * sizeof *digits);
    /* Digits start at the lowest bit that varies, and constant ones are skipped. */
    const uint32_t low = trailing_zeros64(varying);
    const uint32_t places = (W(bit_length)(varying) - low + 7) / 8;
    TEAM_FOR (i, count) {
        WORD key = (WORD)(keys[i] >> low);
        for (uint32_t place = 0; place < places; place++)
            digits[place][key >> 8 * place & 255]++;
    }
    TEAM_FOR (place, places) {
        const uint32_t shift = low + 8 * place;
        uint32_t *starts = digits[place];
        uint32_t done = 0;
        if (!(varying >> shift & 255))
            continue;
        EACH (digit, 256)
            starts[digit] = team_advance(&done, starts[digit]);
        TEAM_FOR (i, count)
            other[starts[keys[i] >> shift & 255]++] = keys[i];
        WORD *sorted = other;
        other = keys;
        keys = sorted;
    }
    return keys;
}

#endif
