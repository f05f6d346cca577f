/* Data that misleads a planner's samples, so that one level could easily do worse than another. */
#include "tests/codec/level_samples.h"

#include <math.h>

static double uniform(test_source *s) {
    return (double)test_random_below(&s->random, 1 << 30) / (1 << 30);
}

static uint64_t poisson(test_source *s, double mean) {
    uint64_t count = 0;
    double product = uniform(s);
    for (; product > exp(-mean); count++)
        product *= uniform(s);
    return count;
}

/* For whole numbers below 2048. */
static uint64_t half_float_bits(uint64_t count) {
    return count ? (test_float_bits((double)count, 4) >> 13) - ((127 - 15) << 10) : 0;
}

static uint64_t lone_integers(test_source *s) {
    return uniform(s) < 0.06 ? test_float_bits(1 + floor(8 * uniform(s)), s->width) : 0;
}

static uint64_t lone_floats(test_source *s) {
    return uniform(s) < 0.02 ? test_float_bits(4 * uniform(s) - 2.1, s->width) : 0;
}

static uint64_t counts(test_source *s) {
    return poisson(s, 0.5);
}

static uint64_t float_counts(test_source *s) {
    return test_float_bits((double)poisson(s, 0.5), s->width);
}

static uint64_t half_counts(test_source *s) {
    return half_float_bits(poisson(s, 1.5));
}

static uint64_t scattered_zeros(test_source *s) {
    return uniform(s) < 0.4 ? (uint64_t)llround(100 * (uniform(s) - uniform(s)) / 1.4) : 0;
}

static uint64_t gentle_slopes(test_source *s) {
    return (uint64_t)llround(1000 + 100 * sin((double)s->index / 200));
}

static uint64_t spikes(test_source *s) {
    return (uint64_t)llround((uniform(s) < 0.01 ? 300 : 5) * (uniform(s) - uniform(s)));
}

static uint64_t skewed_integers(test_source *s) {
    return (uint64_t)llround(exp(5 * (uniform(s) - uniform(s))) + (uniform(s) < 0.004 ? 300 : 0));
}

/* Twelve leads with offsets of their own, and a short beat that they share. */
static uint64_t heartbeats(test_source *s) {
    const double offset = (double)(test_random_at(1, s->index % 12) % 4000);
    const double noise = s->index / 12 % 150 < 10 ? 200 : 6;
    return (uint64_t)llround(offset + noise * (uniform(s) - uniform(s)));
}

static uint64_t seconds(test_source *s) {
    return test_float_bits(1.7e9 + (double)s->index * 0.01, s->width);
}

static uint64_t julian_days(test_source *s) {
    return test_float_bits(2459000.5 + (double)s->index * 0.2, s->width);
}

static uint64_t nanoseconds(test_source *s) {
    return UINT64_C(1700000000000000000) + (uint64_t)s->index * 300000000;
}

/* Now and then one falls short by a nanosecond. */
static uint64_t truncated_times(test_source *s) {
    return (uint64_t)s->index * 10000000 - (uniform(s) < 0.003);
}

static uint64_t wrapping_total(test_source *s) {
    return 3 * s->index + test_random_at(1, s->index) % 3;
}

/* As one wide element, each of these two records would lie on a line. */
static uint64_t times_and_flags(test_source *s) {
    return s->index % 2 ? uniform(s) < 0.5 : 1700000000 + 30 * s->index;
}

static uint64_t counted_times(test_source *s) {
    const uint64_t record = s->index / 2;
    return s->index % 2 ? test_float_bits((double)record * 0.01, s->width) : record;
}

/* By its symmetry, each value occurs several times. */
static uint64_t bell(test_source *s) {
    const int64_t x = (int64_t)(s->index % 360) - 180;
    const int64_t y = (int64_t)(s->index / 360) - 136;
    return test_float_bits(exp(-(double)(x * x + y * y) / 20000), s->width);
}

/* Each has its entropy in the comment, in bits. */
static const struct {
    test_kind kind;
    bool big_endian;
    double bits;
} samples[] = {
    {{"lone-integers", lone_integers, 4}, false, 0.65},     /* 0.51 */
    {{"lone-floats", lone_floats, 4}, false, 0.85},         /* 0.67 */
    {{"counts", counts, 8}, false, 1.65},                   /* 1.34 */
    {{"float-counts", float_counts, 4}, true, 1.65},        /* 1.34 */
    {{"half-counts", half_counts, 2}, false, 2.75},         /* 2.22 */
    {{"scattered-zeros", scattered_zeros, 2}, false, 4.1},  /* 3.7 */
    {{"gentle-slopes", gentle_slopes, 2}, false, 1.25},     /* 0.9, in the places of the steps */
    {{"spikes", spikes, 2}, true, 3.7},                     /* 3.2 */
    {{"skewed-integers", skewed_integers, 8}, false, 4.4},  /* 3.54 */
    {{"heartbeats", heartbeats, 2}, false, 5.0},            /* 3.7, given the offsets and beats */
    {{"seconds", seconds, 8}, false, 0.3},                  /* 0 */
    {{"julian-days", julian_days, 8}, true, 0.3},           /* 0 */
    {{"nanoseconds", nanoseconds, 8}, false, 0.3},          /* 0 */
    {{"truncated-times", truncated_times, 8}, false, 0.35}, /* 0.03 */
    {{"wrapping-total", wrapping_total, 2}, false, 3.1},    /* 1.58 */
    {{"times-and-flags", times_and_flags, 4}, false, 0.8},  /* 0.5 */
    {{"counted-times", counted_times, 4}, false, 0.3},      /* 0 */
    {{"bell", bell, 4}, false, 6.5},                        /* about 2, in its rounding */
};

level_sample level_sample_at(uint32_t number) {
    level_sample sample = {{NULL, "", 0, 0, false}, 0};
    if (number >= sizeof samples / sizeof *samples)
        return sample;
    sample.data.kind = &samples[number].kind;
    sample.data.width = samples[number].kind.widths;
    sample.data.big_endian = samples[number].big_endian;
    sample.bits = samples[number].bits;
    (void)snprintf(sample.data.name, sizeof sample.data.name, "%s", samples[number].kind.name);
    return sample;
}
