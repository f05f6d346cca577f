/* Checks for tests in C and C++. The first failure prints its place, case and seed, and exits. */
#ifndef LCZ_TESTS_SUPPORT_CHECK_H
#define LCZ_TESTS_SUPPORT_CHECK_H

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TEST_SKIPPED = 77, TEST_CASE_BYTES = 256 };

/* Weak, so that all files of one test program share it. */
/* NOLINTNEXTLINE(misc-definitions-in-headers) */
__attribute__((weak)) char test_case_text[TEST_CASE_BYTES];

/* Names the case that the next checks belong to: TEST_CASE(seed, "%s, %zu bytes", name, size). */
#define TEST_CASE(seed, ...)                                                                       \
    do {                                                                                           \
        int used_ = snprintf(test_case_text, 32, "seed %" PRIu64 ", ", (uint64_t)(seed));          \
        (void)snprintf(test_case_text + used_, TEST_CASE_BYTES - 32, __VA_ARGS__);                 \
    } while (0)

#define RUN_TEST(test) (test_case_text[0] = 0, test(), (void)puts("ok " #test))

#define CHECK(condition) ((condition) ? (void)0 : test_fail(__FILE__, __LINE__, #condition))
/* These compare as unsigned 64-bit numbers, and print both. */
#define CHECK_EQ(a, b)                                                                             \
    test_compare(__FILE__, __LINE__, #a " == " #b, (uint64_t)(a), (uint64_t)(b), 0)
#define CHECK_LE(a, b)                                                                             \
    test_compare(__FILE__, __LINE__, #a " <= " #b, (uint64_t)(a), (uint64_t)(b), 1)
#define CHECK_BYTES(a, b, size) test_compare_bytes(__FILE__, __LINE__, #a " equals " #b, a, b, size)

__attribute__((noreturn)) static inline void test_fail(const char *file, int line,
                                                       const char *claim) {
    (void)fflush(stdout);
    (void)fprintf(stderr, "%s:%d: failed: %s\n", file, line, claim);
    if (test_case_text[0])
        (void)fprintf(stderr, "  case: %s\n", test_case_text);
#ifdef LCZ_FUZZING
    abort(); /* libFuzzer saves the input only on a signal */
#else
    _Exit(EXIT_FAILURE);
#endif
}

static inline void test_compare(const char *file, int line, const char *claim, uint64_t left,
                                uint64_t right, int may_be_less) {
    if (left == right || (may_be_less && left < right))
        return;
    (void)fprintf(stderr, "left %" PRId64 ", right %" PRId64 "\n", (int64_t)left, (int64_t)right);
    test_fail(file, line, claim);
}

static inline void test_compare_bytes(const char *file, int line, const char *claim,
                                      const void *left, const void *right, size_t size) {
    if (size == 0 || memcmp(left, right, size) == 0)
        return;
    const uint8_t *a = (const uint8_t *)left;
    const uint8_t *b = (const uint8_t *)right;
    size_t at = 0;
    while (a[at] == b[at])
        at++;
    (void)fprintf(stderr, "byte %zu of %zu: left %02x, right %02x\n", at, size, a[at], b[at]);
    test_fail(file, line, claim);
}

/* Exactly `size` bytes, so that a sanitizer sees any access past them. Never null. */
static inline uint8_t *test_alloc(size_t size) {
    uint8_t *bytes = (uint8_t *)malloc(size ? size : 1);
    CHECK(bytes != NULL);
    return bytes;
}

#endif
