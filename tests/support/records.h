/* Generators of packed records for data.h. Each gives the next byte. */
#ifndef LCZ_TESTS_SUPPORT_RECORDS_H
#define LCZ_TESTS_SUPPORT_RECORDS_H

#include <stdbool.h>

#include "tests/support/values.h"

/* A table's members take turns at seven types, which make 35 bytes. */
static inline unsigned test_member_width(uint64_t member) {
    static const unsigned widths[] = {8, 4, 8, 1, 8, 4, 2};
    return widths[member % 7];
}

static inline uint64_t test_member(uint64_t seed, uint64_t record, uint64_t member) {
    const uint64_t chance = test_random_at(seed + member, record) >> 8;
    const double wave = test_wave((double)record / 3001.7 + (double)member / 10);
    switch (member % 7) {
    case 0:
        return UINT64_C(1700000000000000) + 2500 * record + chance % 2400;
    case 1:
        return chance % 500;
    case 2:
        return test_float_bits((double)(int64_t)(1e5 + 900 * wave + (double)(chance % 8)) / 100, 8);
    case 3:
        return chance % 2;
    case 4:
        return test_float_bits(0.7 + wave / 10 + (double)(chance % 1000) * 1e-6, 8);
    case 5:
        return test_float_bits((double)(1 + chance % 50) * 100, 4);
    default:
        return (uint64_t)(2e4 + 1e4 * wave) + chance % 8;
    }
}

static inline uint64_t test_table_byte(const test_source *s, uint64_t at, unsigned members,
                                       bool big_endian) {
    uint64_t bytes = 0;
    for (unsigned i = 0; i < members; i++)
        bytes += test_member_width(i);
    uint64_t byte = at % bytes;
    unsigned member = 0;
    for (; byte >= test_member_width(member); member++)
        byte -= test_member_width(member);
    return test_member(s->seed, at / bytes, member) >>
           8 * (big_endian ? test_member_width(member) - 1 - byte : byte);
}

static inline uint64_t test_table(test_source *s) {
    return test_table_byte(s, s->index + s->seed % 35, 7, false);
}

/* A byte of sound in `channels` of 24 bits, the lowest first. */
static inline uint64_t test_sound_byte(const test_source *s, uint64_t at, unsigned channels) {
    const uint64_t frame = at / 3 / channels, channel = at / 3 % channels;
    const double level = 3e6 * test_wave((double)frame / (411.3 + 200 * (double)channel));
    return ((uint64_t)(int64_t)level + test_random_at(s->seed, at / 3) % 64) >> at % 3 * 8;
}

static inline uint64_t test_sound(test_source *s) {
    return test_sound_byte(s, s->index, 2);
}

/* The colours share their light, which is rough along a row and smooth down a column. */
static inline uint64_t test_colour(const test_source *s, uint64_t pixel, uint64_t colour) {
    enum { ROW = 1500 };
    const uint64_t x = pixel % ROW, y = pixel / ROW;
    return 10 + test_random_at(s->seed, x) % 16 + test_random_at(s->seed + 1, pixel) % 8 + y % 32 +
           x / 40 + 70 * colour + test_random_at(s->seed + 2 + colour, x) % 6;
}

static inline uint64_t test_photo(test_source *s) {
    return test_colour(s, s->index / 3, s->index % 3);
}

#endif
