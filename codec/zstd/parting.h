/* Small numbers in wide integers leave some bytes of every eight nearly constant, and those hide
 * repeats from zstd. Parting moves them behind the others. `busy` has a bit for each of the eight
 * places, which is set for those that stay in front. */
#ifndef LCZ_CODEC_ZSTD_PARTING_H
#define LCZ_CODEC_ZSTD_PARTING_H

#include "codec/numeric/arithmetic.h"

enum { PARTING_PERIOD = 8, ALL_BUSY = 255 };

/* A place is quiet if one value has nearly all of its samples. */
static inline uint32_t find_busy_places(const uint8_t *raw, uint32_t size) {
    enum { PROBES = 256 };
    const uint32_t periods = size / PARTING_PERIOD;
    uint32_t busy = 0;
    for (uint32_t place = 0; place < PARTING_PERIOD && periods >= PROBES; place++) {
        uint16_t counts[256] = {0};
        uint32_t most = 0;
        for (uint32_t i = 0; i < PROBES; i++)
            most = max_u32(
                most, ++counts[raw[spot_place(i, PROBES, periods - 1) * PARTING_PERIOD + place]]);
        busy |= (uint32_t)(most < PROBES - PROBES / 16) << place;
    }
    return busy ? busy : ALL_BUSY;
}

static inline bool parting_pays(uint32_t busy) {
    return count_bits(busy) <= PARTING_PERIOD * 3 / 4;
}

/* Parts `size` bytes, or with `joins` does the reverse. */
static inline void move_places(uint8_t *to, const uint8_t *from, uint32_t size, uint32_t busy,
                               bool joins) {
    size_t start = 0;
    for (uint32_t half = 0; half < 2; half++, busy ^= ALL_BUSY) {
        const size_t step = count_bits(busy);
        size_t next = start;
        for (uint32_t left = busy; left; left &= left - 1) {
            for (size_t at = lowest_bit(left), parted = next++; at < size;
                 at += PARTING_PERIOD, parted += step)
                to[joins ? at : parted] = from[joins ? parted : at];
        }
        start = size / PARTING_PERIOD * step +
                count_bits(busy & ~(UINT32_MAX << size % PARTING_PERIOD));
    }
}

#endif
