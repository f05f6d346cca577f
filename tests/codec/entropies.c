/* Data whose right size is known comes close to it without a hint, and without zstd. */
#include "tests/codec/spans.h"

#include <math.h>

enum { SIZE = 1 << 20, HEADERS = SIZE / 512 };

static uint8_t bytes[SIZE];
static lcz_cpu *cpu;

static size_t coded_size(uint32_t level) {
    return round_trip_size(cpu, lcz_level_options(level), bytes, SIZE);
}

/* In bytes, of every `step`-th byte from `first` on. */
static double entropy(uint32_t first, uint32_t step) {
    uint32_t counts[256] = {0};
    double bits = 0;
    for (uint32_t at = first; at < SIZE; at += step)
        counts[bytes[at]]++;
    for (uint32_t i = 0; i < 256; i++)
        bits += counts[i] ? counts[i] * log2((double)SIZE / step / counts[i]) : 0;
    return bits / 8;
}

static double normal(test_random *random) {
    return (test_random_normal(random) + test_random_normal(random) + test_random_normal(random) +
            test_random_normal(random)) /
           2;
}

static void sparse_counts_are_near_their_entropy_at_each_level(void) {
    for (uint32_t i = 0; i < 3 * 3 * 2; i++) {
        const uint32_t width = 1U << i % 3;
        const uint32_t odds = i / 3 % 3 == 0 ? 4 : i / 3 % 3 == 1 ? 10 : 100 / width * 2;
        const uint32_t low = i / 9 * (width - 1);
        test_random random = {i};
        memset(bytes, 0, SIZE);
        for (uint32_t event = 0; event < SIZE / width / odds; event++)
            bytes[test_random_below(&random, SIZE / width) * width + low]++;
        for (uint32_t level = 1; level <= 5; level += 2) {
            TEST_CASE(i, "%u bytes from %u, one in %u, level %u", width, low, odds, level);
            CHECK_LE(coded_size(level), (size_t)(1.25 * entropy(low, width)) + HEADERS);
        }
    }
}

static void quantized_weights_are_near_their_entropy(void) {
    test_random random = {1};
    /* Rice codes come within 3% where the spread suits their powers of two, and else 4.5%. */
    for (uint32_t spread = 30; spread <= 42; spread += 12) {
        for (uint32_t at = 0; at < SIZE; at++)
            bytes[at] = (uint8_t)lround(spread * normal(&random));
        CHECK_LE(coded_size(5), (size_t)((spread == 30 ? 1.03 : 1.045) * entropy(0, 1)));
    }
    for (uint32_t at = 0; at < SIZE; at++)
        bytes[at] = (uint8_t)(lround(8 + 2 * normal(&random)) * 16 |
                              (lround(8 + 2 * normal(&random)) & 15));
    CHECK_LE(coded_size(5), (size_t)(1.03 * entropy(0, 1)));
}

/* A field with land. Its low bits are `dropped`, and the rest moved `down`. */
static void fill_quantized(uint32_t dropped, uint32_t down, bool groomed) {
    test_random random = {1};
    const uint32_t tail = (1U << dropped) - 1;
    for (uint32_t i = 0; i < SIZE / 4; i++) {
        const double x = (double)(i % 500) / 40;
        const double y = floor((double)i / 500) / 40;
        const bool land = sin(x / 2) * sin(y / 3) > 0.4;
        uint32_t bits =
            (uint32_t)test_float_bits(280 + 20 * sin(x) * cos(y) + 0.3 * normal(&random), 4);
        bits = (land ? 0x7FC00000 : groomed && i % 2 ? bits | tail : bits & ~tail) >> down;
        memcpy(bytes + (size_t)i * 4, &bits, 4);
    }
}

static void quantized_floats_cost_what_their_integers_do(void) {
    for (uint32_t dropped = 8; dropped <= 16; dropped++) {
        fill_quantized(dropped, dropped, false);
        lcz_codec_options options = typed_options(5, "u32");
        options.row = 500;
        encoded_span integers = encode_span(cpu, &options, bytes, SIZE);
        free_span(&integers);
        for (uint32_t groomed = 0; groomed < 2; groomed++) {
            TEST_CASE(1, "%u bits dropped, groomed %u", dropped, groomed);
            fill_quantized(dropped, 0, groomed);
            CHECK_LE(coded_size(5), integers.size * 110 / 100);
        }
    }
}

/* A jump comes once in 16 and is one of 256: that is 0.84 bits an element. */
static void sorted_indices_cost_little_more_than_their_jumps(void) {
    test_random random = {1};
    for (uint32_t i = 0, index = 0; i < SIZE / 4; i++) {
        index +=
            1 +
            (test_random_below(&random, 16) ? 0 : 1 + (uint32_t)test_random_below(&random, 256));
        memcpy(bytes + (size_t)i * 4, &index, 4);
    }
    CHECK_LE(coded_size(5), SIZE / 4 / 8 * 11 / 10 + HEADERS);
}

/* Each index is the next with a chance of 1 in 20: that is 5.73 bits an element. */
static void random_sorted_indices_cost_what_their_gaps_do(void) {
    test_random random = {1};
    for (uint32_t i = 0, index = 0; i < SIZE / 4; i++) {
        for (index++; test_random_below(&random, 20);)
            index++;
        memcpy(bytes + (size_t)i * 4, &index, 4);
    }
    for (uint32_t level = 3; level <= 5; level++)
        CHECK_LE(coded_size(level), (size_t)(1.04 * 5.73 * SIZE / 4 / 8) + HEADERS);
}

/* One gap in 32 takes 0.2 bits an element to place. */
static void scattered_gaps_cost_only_their_places(void) {
    static const float FILLS[] = {NAN, 9.96921e36F, -9999};
    for (uint32_t level = 2; level <= 5; level++) {
        size_t whole = 0;
        for (uint32_t kind = 0; kind <= 3; kind++) {
            TEST_CASE(1, "fill %u, level %u", kind, level);
            test_random random = {1};
            for (uint32_t i = 0; i < SIZE / 4; i++) {
                float x = (float)round(4 * (280 + 10 * sin(i / 90.0) + 0.3 * normal(&random))) / 4;
                if (test_random_below(&random, 32) == 0 && kind)
                    x = FILLS[kind - 1];
                memcpy(bytes + (size_t)i * 4, &x, 4);
            }
            whole = kind ? whole : coded_size(level);
            CHECK_LE(coded_size(level), whole + SIZE / 4 / 8 * 3 / 10);
        }
    }
}

/* From byte 0, the other byte order is nearly as smooth, but hides the step of 47. */
static void noisy_steps_behind_an_odd_header_keep_their_byte_order(void) {
    test_random random = {1};
    for (uint32_t i = 0; i < SIZE / 2; i++) {
        const long value = 47 * lround(300 + 150 * sin(i / 40.0) + 12 * normal(&random));
        bytes[2 * i] = (uint8_t)value;
        bytes[2 * i + 1] = (uint8_t)(value >> 8);
    }
    const size_t plain = coded_size(5);
    memmove(bytes + 1, bytes, SIZE - 1);
    CHECK_LE(coded_size(5), plain + plain / 50);
}

int main(void) {
    cpu = lcz_cpu_create(lcz_isa_best());
    CHECK(cpu != NULL);
    RUN_TEST(sparse_counts_are_near_their_entropy_at_each_level);
    RUN_TEST(quantized_weights_are_near_their_entropy);
    RUN_TEST(quantized_floats_cost_what_their_integers_do);
    RUN_TEST(sorted_indices_cost_little_more_than_their_jumps);
    RUN_TEST(random_sorted_indices_cost_what_their_gaps_do);
    RUN_TEST(scattered_gaps_cost_only_their_places);
    RUN_TEST(noisy_steps_behind_an_odd_header_keep_their_byte_order);
    lcz_cpu_destroy(cpu);
    return 0;
}
