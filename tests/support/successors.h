/* Data and a successor of it, as a base and what is compressed with it. */
#ifndef LCZ_TESTS_SUPPORT_SUCCESSORS_H
#define LCZ_TESTS_SUPPORT_SUCCESSORS_H

#include "tests/support/random.h"

#include <stdbool.h>
#include <string.h>

typedef struct {
    const char *name;
    unsigned width;
    unsigned fraction_bits; /* 0 for integers */
    bool big_endian;
} test_weight_type;

static const test_weight_type test_weight_types[] = {
    {"f32", 4, 23, false}, {"bf16", 2, 7, false}, {"f16", 2, 10, false},  {"f64", 8, 52, false},
    {"i16", 2, 0, false},  {"u8", 1, 0, false},   {"f32be", 4, 23, true}, {"i64be", 8, 0, true},
};

/* Bell-shaped, within 1.5 of 0. */
static inline double test_bell(test_random *random) {
    const uint64_t bits = test_random_next(random);
    return (double)((bits & 0xFFFFF) + (bits >> 20 & 0xFFFFF) + (bits >> 40 & 0xFFFFF)) / 0xFFFFF -
           1.5;
}

/* Floats are cut off, and those too small for the type become zero. */
static inline void test_put_weight(uint8_t *at, test_weight_type type, double value) {
    const unsigned bits = 8 * type.width, exponent_bits = bits - 1 - type.fraction_bits;
    uint64_t x = 0;
    memcpy(&x, &value, sizeof x);
    if (type.fraction_bits == 0) {
        x = (uint64_t)(int64_t)(value * (type.width == 1 ? 80 : 3000) +
                                (type.width == 1 ? 128 : 0));
    } else {
        const uint64_t rebias = (uint64_t)(1024 - (1 << (exponent_bits - 1))) << 52,
                       magnitude = x << 1 >> 1;
        x = x >> 63 << (bits - 1) |
            (magnitude > rebias ? (magnitude - rebias) >> (52 - type.fraction_bits) : 0);
    }
    for (unsigned i = 0; i < type.width; i++)
        at[type.big_endian ? type.width - 1 - i : i] = (uint8_t)(x >> 8 * i);
}

/* Random weights after `head` zeros. Those of one seed differ by about `drift` times their spread.
 */
static inline void test_fill_weights(uint8_t *bytes, size_t size, size_t head,
                                     test_weight_type type, uint64_t seed, double drift) {
    test_random random = {seed << 32};
    memset(bytes, 0, size);
    for (size_t at = head; at + type.width <= size; at += type.width) {
        const double value = test_bell(&random);
        test_put_weight(bytes + at, type, value + drift * test_bell(&random));
    }
}

#endif
