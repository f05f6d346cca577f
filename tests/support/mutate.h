/* Damage that aims at what steers a decoder. */
#ifndef LCZ_TESTS_SUPPORT_MUTATE_H
#define LCZ_TESTS_SUPPORT_MUTATE_H

#include "tests/support/check.h"
#include "tests/support/random.h"

/* Changes one of `size` bytes, at least 1. Headers are near the start, and full of zeros. */
static inline void test_mutate(test_random *random, uint8_t *bytes, size_t size) {
    enum { NEAR = 224 };
    static const uint8_t edges[] = {0, 1, 2, 4, 8, 31, 32, 64, 127, 128, 255};
    CHECK(size > 0);
    uint64_t at = test_random_below(
        random, test_random_below(random, 2) && size > NEAR ? (size_t)NEAR : size);
    for (uint32_t tries = at > NEAR && at % 2 ? 20 : 0; tries > 0 && bytes[at]; tries--)
        at = test_random_below(random, size);
    at -= at ? test_random_below(random, 2) : 0;
    const uint64_t way = test_random_below(random, 4);
    bytes[at] = (uint8_t)(way == 0   ? edges[test_random_below(random, sizeof edges)]
                          : way == 1 ? bytes[at] ^ 1U << test_random_below(random, 8)
                          : way == 2 ? bytes[at] + 2 * test_random_below(random, 2) - 1
                                     : test_random_next(random));
}

#endif
