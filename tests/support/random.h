/* Seeded random numbers (SplitMix64), the same on every machine. */
#ifndef LCZ_TESTS_SUPPORT_RANDOM_H
#define LCZ_TESTS_SUPPORT_RANDOM_H

#include <stddef.h>
#include <stdint.h>

/* Start one with: test_random random = {seed}; */
typedef struct {
    uint64_t state;
} test_random;

/* The n-th number of a seed's sequence, without the ones before it. */
static inline uint64_t test_random_at(uint64_t seed, uint64_t n) {
    uint64_t x = seed + (n + 1) * 0x9E3779B97F4A7C15U;
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9U;
    x = (x ^ x >> 27) * 0x94D049BB133111EBU;
    return x ^ x >> 31;
}

static inline uint64_t test_random_next(test_random *random) {
    return test_random_at(0, random->state++ * 0xD1342543DE82EF95U);
}

/* From 0 to bound - 1, or 0. */
static inline uint64_t test_random_below(test_random *random, uint64_t bound) {
    return bound ? test_random_next(random) % bound : 0;
}

/* Close to a normal distribution of mean 0 and deviation 1: the sum of three uniform numbers. */
static inline double test_random_normal(test_random *random) {
    const uint64_t bits = test_random_next(random);
    const uint64_t mask = (1U << 21) - 1;
    return (double)((bits & mask) + (bits >> 21 & mask) + (bits >> 42 & mask)) / (1 << 20) - 3;
}

static inline void test_random_fill(test_random *random, uint8_t *bytes, size_t size) {
    uint64_t word = 0;
    for (size_t i = 0; i < size; i++, word >>= 8) {
        if (i % 8 == 0)
            word = test_random_next(random);
        bytes[i] = (uint8_t)word;
    }
}

#endif
