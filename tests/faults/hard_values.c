/* Values that have made other compressors pass their bound or change a bit. */
#include <fenv.h>
#ifdef __SSE2__
#include <pmmintrin.h>
#endif

#include "tests/stream/harness.h"
#include "tests/support/data.h"

enum { LEVELS = 9, GUARD_BYTES = 256, GUARD = 0xA5 };

static uint8_t *guarded_room(size_t size) {
    return (uint8_t *)memset(test_alloc(size + 2 * GUARD_BYTES), GUARD, size + 2 * GUARD_BYTES) +
           GUARD_BYTES;
}

static void free_guarded(uint8_t *room, size_t size) {
    for (size_t i = 0; i < GUARD_BYTES; i++)
        CHECK((room - GUARD_BYTES)[i] == GUARD && room[size + i] == GUARD);
    free(room - GUARD_BYTES);
}

static void check_exact_rooms(lcz_context *context, bytes original) {
    size_t bound = lcz_compress_bound(context, original.size), used = 0, size = 0;
    uint8_t *packed = guarded_room(bound), *restored = guarded_room(original.size);
    CHECK_OK(lcz_compress(context, original.data, original.size, packed, bound, &used));
    CHECK_OK(lcz_decompress(context, packed, used, restored, original.size, &size));
    CHECK_SAME(((bytes){restored, size, 0}), original);
    free_guarded(packed, bound);
    free_guarded(restored, original.size);
}

static void the_bound_suffices_at_every_level_and_the_guards_stay(void) {
    static const char *const kinds[] = {"alternating/1", "alternating/4", "alternating/8be",
                                        "constant/4", "random/1"};
    static const size_t sizes[] = {1, 33, 4 * KIB - 1, 4 * KIB + 1, 128 * KIB + 1};
    bytes data = {test_alloc(SPAN + 1), SPAN + 1, 0};
    lcz_context *context = new_context(2);
    for (size_t kind = 0; kind < COUNT(kinds); kind++) {
        test_fill(kinds[kind], kind, data.data, data.size);
        for (int i = 0; i < 2 * LEVELS; i++) {
            TEST_CASE(kind, "%s, level %d, variant %d", kinds[kind], i / 2 + 1, i % 2);
            CHECK_OK(lcz_set(context, LCZ_PARAM_LEVEL, i / 2 + 1));
            /* The smallest chunks with no zstd to merge them come closest to the bound. */
            CHECK_OK(lcz_set(context, LCZ_PARAM_CHUNK_SIZE, i % 2 * 4 * KIB));
            CHECK_OK(lcz_set(context, LCZ_PARAM_GPU_DECODABLE, i % 2));
            for (size_t size = 0; size < COUNT(sizes); size++)
                check_exact_rooms(context, slice(data, 0, sizes[size]));
            if (kind == COUNT(kinds) - 1 && i % 2 == 0)
                check_exact_rooms(context, data);
        }
    }
    lcz_context_destroy(context);
    free(data.data);
}

static uint64_t odd_value(test_random *random, unsigned width) {
    const unsigned fraction_bits = width == 4 ? 23 : 52;
    const uint64_t sign = UINT64_C(1) << (8 * width - 1), unit = UINT64_C(1) << fraction_bits;
    const uint64_t infinity = sign - unit, fraction = test_random_next(random) % unit;
    const uint64_t magnitudes[] = {
        0,
        1, /* the least denormal */
        fraction,
        infinity,
        infinity | 1, /* a signalling NaN */
        infinity | fraction,
        infinity - 1,
        test_float_bits(0x1p31 / 10, width), /* these two overflow an integer once scaled */
        test_float_bits(0x1p63 / 10, width),
        test_float_bits(1e30, width) ^ fraction,
    };
    return magnitudes[test_random_below(random, COUNT(magnitudes))] |
           sign * test_random_below(random, 2);
}

/* A walk through the multiples of 0.1 around zero, with one odd value in every `spacing`. */
static bytes tenths(unsigned width, uint32_t spacing, size_t size) {
    bytes data = {test_alloc(size), size, size};
    test_random random = {spacing};
    int64_t count = 0;
    for (size_t at = 0; at < size; at += width) {
        count += (int64_t)test_random_below(&random, 21) - 10 - count / 300;
        double value = at < size / 2 ? (double)count / 10 : (double)count * 0.1;
        uint64_t bits = test_random_below(&random, spacing) ? test_float_bits(value, width)
                                                            : odd_value(&random, width);
        for (unsigned byte = 0; byte < width; byte++)
            data.data[at + byte] = (uint8_t)(bits >> 8 * byte);
    }
    return data;
}

/* Threads inherit the mode, so the context is made under it. */
static void check_in_odd_float_mode(int level, bytes original, bytes expected) {
    static const int roundings[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    CHECK_EQ(fesetround(roundings[level % 3]), 0);
#ifdef __SSE2__
    _mm_setcsr(_mm_getcsr() | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
    feenableexcept(FE_INVALID | FE_OVERFLOW | FE_DIVBYZERO);
#endif
    lcz_context *context = new_context(2);
    CHECK_OK(lcz_set(context, LCZ_PARAM_LEVEL, level));
    CHECK_OK(lcz_set(context, LCZ_PARAM_GPU_DECODABLE, 1));
    bytes packed = compressed(context, original);
    CHECK_SAME(packed, expected);
    check_restores(context, packed, original);
    lcz_context_destroy(context);
    CHECK_EQ(fegetround(), roundings[level % 3]);
    CHECK_EQ(fesetenv(FE_DFL_ENV), 0);
    free(packed.data);
}

static size_t checked_size(int level, bytes original) {
    lcz_context *context = new_context(1);
    CHECK_OK(lcz_set(context, LCZ_PARAM_LEVEL, level));
    CHECK_OK(lcz_set(context, LCZ_PARAM_GPU_DECODABLE, 1));
    bytes packed = compressed(context, original);
    check_restores(context, packed, original);
    check_in_odd_float_mode(level, original, packed);
    lcz_context_destroy(context);
    free(packed.data);
    return packed.size;
}

static void tenths_among_odd_values_keep_every_bit_in_any_float_mode(void) {
    static const uint32_t spacings[] = {3, 50, 1000};
    for (unsigned i = 0; i < 2 * COUNT(spacings); i++) {
        unsigned width = 4U << i % 2;
        bytes small = tenths(width, spacings[i / 2], 64 * KIB);
        for (int level = 1; level <= LEVELS; level++) {
            TEST_CASE(spacings[i / 2], "width %u, level %d", width, level);
            checked_size(level, slice(small, 0, small.size / 2));
            checked_size(level, slice(small, small.size / 2, small.size));
        }
        free(small.data);
    }
    /* Two spans, for the threads. Only the decimal map makes them this small. */
    bytes large = tenths(8, 1000, 2 * SPAN);
    CHECK_LE(checked_size(5, large), large.size / 5);
    free(large.data);
}

int main(void) {
    RUN_TEST(the_bound_suffices_at_every_level_and_the_guards_stay);
    RUN_TEST(tenths_among_odd_values_keep_every_bit_in_any_float_mode);
    return 0;
}
