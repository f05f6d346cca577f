/* The generators behind data.h: each gives the bits of the next element of one kind of data. */
#ifndef LCZ_TESTS_SUPPORT_VALUES_H
#define LCZ_TESTS_SUPPORT_VALUES_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/support/random.h"

typedef struct {
    test_random random;
    uint64_t seed;
    uint64_t index; /* of the element asked for */
    uint64_t count; /* of all elements */
    uint64_t row;   /* elements in a row of the 2-D kinds */
    uint64_t held;  /* a generator's own state */
    uint64_t left;  /* likewise */
    unsigned width;
} test_source;

/* A wave from -1 to 1 of period 1, made of parabolas so that no libm is needed. */
static inline double test_wave(double phase) {
    const double x = 2 * (phase - (double)(uint64_t)phase) - 1;
    return 4 * x * (1 - (x < 0 ? -x : x));
}

static inline double test_series(const test_source *s) {
    const double t = (double)(s->index + s->seed % 4096);
    return 0.7 * test_wave(t / 5003.7) + 0.3 * test_wave(t / 613.3);
}

/* Rough along a row and smooth down a column, so that the row lag matters. */
static inline double test_field(const test_source *s) {
    const uint64_t x = s->index % s->row;
    const uint64_t y = s->index / s->row;
    const double column = (double)(test_random_at(s->seed, x) % 1024) / 1024;
    return 0.7 * test_wave((double)x / 171.3) * test_wave((double)y / 97.1 + 0.2) + 0.2 * column +
           0.1 * test_wave((double)y / 31.7);
}

static inline uint64_t test_float_bits(double value, unsigned width) {
    const float narrow = (float)value;
    uint32_t bits32;
    uint64_t bits64;
    memcpy(&bits32, &narrow, sizeof bits32);
    memcpy(&bits64, &value, sizeof bits64);
    return width == 8 ? bits64 : bits32;
}

/* Scales -1 to 1 to most of a narrow integer's range, or part of a wide one's, and adds noise. */
static inline uint64_t test_integer(test_source *s, double value) {
    const double scale = s->width == 1 ? 100 : s->width == 2 ? 2e4 : s->width == 4 ? 1e6 : 1e11;
    const double noise = s->width == 1 ? 0.7 : 3.0 * s->width;
    return (uint64_t)(int64_t)(value * scale + noise * test_random_normal(&s->random));
}

static inline uint64_t test_zeros(test_source *s) {
    (void)s;
    return 0;
}

static inline uint64_t test_constant(test_source *s) {
    return test_random_at(s->seed, 0) | 1;
}

static inline uint64_t test_noise(test_source *s) {
    return test_random_next(&s->random);
}

static inline uint64_t test_alternating(test_source *s) {
    return s->index & 1;
}

static inline uint64_t test_counter(test_source *s) {
    return s->seed % 1000 + 3 * s->index;
}

static inline uint64_t test_smooth(test_source *s) {
    return test_integer(s, test_series(s));
}

static inline uint64_t test_smooth_float(test_source *s) {
    return test_float_bits(50 * test_series(s) + 1e-4 * test_random_normal(&s->random), s->width);
}

static inline uint64_t test_grid(test_source *s) {
    return test_integer(s, test_field(s));
}

static inline uint64_t test_grid_float(test_source *s) {
    const double noise = 1e-3 * test_random_normal(&s->random);
    return test_float_bits(280 + 20 * test_field(s) + noise, s->width);
}

/* Three interleaved fields, as in x,y,z or RGB. */
static inline uint64_t test_records(test_source *s) {
    const uint64_t record = s->index / 3;
    const double field = (double)(s->index % 3);
    return test_integer(s, test_wave((double)record / (900 + 417 * field) + 0.3 * field));
}

/* Four fields of different types: a counter, a float, a decimal and a rare flag. */
static inline uint64_t test_mixed_records(test_source *s) {
    switch (s->index % 4) {
    case 0:
        return test_counter(s);
    case 1:
        return test_smooth_float(s);
    case 2:
        return test_float_bits((double)test_random_below(&s->random, 500) / 10, s->width);
    default:
        return test_random_below(&s->random, 50) == 0;
    }
}

static inline uint64_t test_decimals(test_source *s) {
    const int64_t cents = (int64_t)(9e4 * test_series(s) + 20 * test_random_normal(&s->random));
    return test_float_bits((double)cents / 100, s->width);
}

/* base + k * 2^-n, with a new base and step for each level of 60 rows, as GRIB unpacks. */
static inline uint64_t test_stepped(test_source *s) {
    const uint64_t level = test_random_at(s->seed, s->index / (60 * s->row));
    const float base = (float)(200 + (double)(level % 1000003) / 20011);
    const int64_t k = (int64_t)(2e4 * (1 + test_field(s)) + 4 * test_random_normal(&s->random));
    return test_float_bits(base + (double)k / (double)(512 << (level >> 63)), s->width);
}

static inline double test_single(test_source *s) {
    return (float)(-73.9 + 0.1 * test_series(s) + 0.01 * test_random_normal(&s->random));
}

static inline uint64_t test_widened(test_source *s) {
    return test_float_bits(test_single(s), 8);
}

/* An f32 that went through text with 15 digits. */
static inline uint64_t test_printed(test_source *s) {
    char text[32];
    (void)snprintf(text, sizeof text, "%.15g", test_single(s));
    return test_float_bits(strtod(text, NULL), 8);
}

static inline uint64_t test_multiples(test_source *s) {
    const double range = s->width == 1 ? 15 : s->width == 2 ? 4000 : 1e5;
    const double value = range * (1 + test_series(s)) + 4 + test_random_normal(&s->random);
    return (uint64_t)value * (s->width <= 2 ? 7 : 1000);
}

/* Arbitrary values from a small set, some much more common than others. */
static inline uint64_t test_few_values(test_source *s) {
    const uint64_t distinct = s->width == 1 ? 12 : 200;
    const uint64_t limit = 1 + test_random_below(&s->random, distinct);
    return test_random_at(s->seed, test_random_below(&s->random, limit));
}

static inline int test_on_land(const test_source *s) {
    const uint64_t y = s->index / s->row;
    return test_wave((double)(s->index % s->row) / 83.1) + test_wave((double)y / 41.3) > 0.4;
}

static inline uint64_t test_masked(test_source *s) {
    return test_on_land(s) ? (uint64_t)1 << (8 * s->width - 1) : test_grid(s);
}

static inline uint64_t test_masked_float(test_source *s) {
    return test_on_land(s) ? test_float_bits(1e20, s->width) : test_grid_float(s);
}

static inline uint64_t test_masked_nan(test_source *s) {
    const uint64_t nan = s->width == 8 ? 0x7FF8000000000000U : 0x7FC00000U;
    return test_on_land(s) ? nan : test_grid_float(s);
}

static inline uint64_t test_sparse(test_source *s) {
    return test_random_below(&s->random, 40) == 0 ? test_noise(s) : 0;
}

static inline uint64_t test_runs(test_source *s) {
    if (test_random_below(&s->random, 20) == 0)
        s->held = test_noise(s);
    return s->held;
}

/* Short runs of values that came up to 3000 values earlier, like a mesh's shared vertices. */
static inline uint64_t test_recurring(test_source *s) {
    if (s->left == 0) {
        s->left = 2 + test_random_below(&s->random, 6);
        s->held = s->index / 4 + test_random_below(&s->random, 750);
    }
    s->left--;
    return test_random_at(s->seed, s->held++);
}

/* Noise that repeats every 50,021 elements. */
static inline uint64_t test_long_repeats(test_source *s) {
    return test_random_at(s->seed, s->index % 50021);
}

/* A normal number, cut to a float of the given shape; too small a one becomes zero. */
static inline uint64_t test_weight(test_source *s, unsigned exponent_bits, unsigned fraction_bits) {
    const double deviation = exponent_bits < 5 ? 4 : 0.05;
    const uint64_t bits = test_float_bits(deviation * test_random_normal(&s->random), 8);
    const int64_t exponent = (int64_t)(bits >> 52 & 2047) - 1024 + (1 << (exponent_bits - 1));
    const uint64_t fraction = bits << 12 >> (64 - fraction_bits);
    const uint64_t sign = bits >> 63 << (exponent_bits + fraction_bits);
    return exponent <= 0 ? sign : sign | (uint64_t)exponent << fraction_bits | fraction;
}

/* fp8 (E4M3), bf16, f32 or f64, by width. */
static inline uint64_t test_weights(test_source *s) {
    const unsigned exponent_bits = s->width == 1 ? 4 : s->width == 8 ? 11 : 8;
    return test_weight(s, exponent_bits, 8 * s->width - 1 - exponent_bits);
}

static inline uint64_t test_half_weights(test_source *s) {
    return test_weight(s, 5, 10);
}

/* Decimals among NaN payloads, infinities, -0, denormals and huge values. */
static inline uint64_t test_special_floats(test_source *s) {
    const uint64_t sign = (uint64_t)1 << (8 * s->width - 1);
    const uint64_t fraction = s->width == 8 ? 0xFFFFFFFFFFFFFU : 0x7FFFFFU;
    const uint64_t infinity = (sign - 1) & ~fraction;
    const uint64_t bits = test_noise(s) & (sign | fraction);
    const uint64_t specials[] = {infinity | bits, infinity | (bits & sign), sign, bits,
                                 (infinity - fraction - 1) | bits};
    const uint64_t pick = test_random_below(&s->random, 200);
    return pick < 5 ? specials[pick] : test_decimals(s);
}

static inline uint64_t test_outliers(test_source *s) {
    return test_random_below(&s->random, 100) == 0 ? test_noise(s) : test_smooth(s);
}

/* Floats, then from two fifths of the way pairs or quads of 16-bit samples. */
static inline uint64_t test_type_change(test_source *s) {
    if (s->index < s->count * 2 / 5)
        return test_grid_float(s);
    uint64_t bits = 0;
    for (unsigned shift = 0; shift < 8 * s->width; shift += 16) {
        const double sample = 2e4 * test_wave((double)s->held++ / 3001.7) + 3e4;
        bits |= (uint64_t)(sample + 5 * test_random_normal(&s->random)) << shift;
    }
    return bits;
}

/* Words of 2 to 9 letters from a skewed vocabulary. `held` has the rest of the current word. */
static inline uint64_t test_text(test_source *s) {
    if (s->left == 0) {
        const uint64_t limit = (uint64_t)2 << test_random_below(&s->random, 11);
        s->held = test_random_at(s->seed, test_random_below(&s->random, limit));
        s->left = 2 + (s->held >> 61);
        return test_random_below(&s->random, 12) == 0 ? '\n' : ' ';
    }
    s->left--;
    s->held >>= 5;
    return (uint64_t) "eeettaaooiinnssrhldcumfpgwybvkxq"[s->held & 31];
}

#endif
