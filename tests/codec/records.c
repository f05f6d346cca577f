/* Packed records code about as well as their columns, with a hint and without. */
#include "codec/numeric/arithmetic.h"
#include "tests/codec/spans.h"

enum { SIZE = 300 << 10, MEMBERS = 7, RECORD = 35, RECORDS = SIZE / RECORD };

static const char table_type[] = "i64,u32,f64,u8,f64,f32,u16";
static uint8_t bytes[SIZE];
static lcz_cpu *cpu;

static size_t coded_size(lcz_codec_options options, uint32_t size) {
    return round_trip_size(cpu, options, bytes, size);
}

static size_t size_of_columns(uint32_t level) {
    size_t sum = 0;
    for (unsigned member = 0; member < MEMBERS; member++) {
        const unsigned width = test_member_width(member);
        for (uint32_t record = 0; record < RECORDS; record++) {
            const uint64_t x = test_member(1, record, member);
            memcpy(bytes + (size_t)record * width, &x, width);
        }
        lcz_codec_options options = lcz_level_options(level);
        options.width = (uint8_t)width;
        sum += coded_size(options, RECORDS * width);
    }
    return sum;
}

static void fill_table(uint32_t head, bool big_endian) {
    const test_source source = {.seed = 1};
    test_fill("text/1", 1, bytes, head);
    for (uint32_t at = head; at < SIZE; at++)
        bytes[at] = (uint8_t)test_table_byte(&source, at - head, MEMBERS, big_endian);
}

static void a_table_is_near_its_columns_after_any_header(void) {
    const size_t columns = size_of_columns(5);
    for (uint32_t head = 0; head < 50000; head = 3 * head + 1) {
        TEST_CASE(head, "after %u bytes", head);
        fill_table(head, head % 2);
        CHECK_LE(coded_size(lcz_level_options(5), SIZE), columns * 110 / 100 + head);
    }
}

static void a_hinted_table_is_near_its_columns_at_each_level(void) {
    for (uint32_t level = 1; level <= 5; level++) {
        TEST_CASE(level, "level %u", level);
        const size_t columns = size_of_columns(level);
        fill_table(11 * level, false);
        CHECK_LE(coded_size(typed_options(level, table_type), SIZE), columns * 112 / 100);
    }
}

static void a_wrong_record_or_row_costs_little(void) {
    static const char *const kinds[] = {"table/1", "grid-float/4", "smooth/2", "records/4be"};
    static const char *const types[] = {"i24", "u8x8", "f64,u16", "f32be,u8x30,u8"};
    for (uint32_t i = 0; i < 16; i++) {
        const uint32_t level = i % 3 ? 5 : 3;
        TEST_CASE(i, "%s as %s, level %u", kinds[i / 4], types[i % 4], level);
        test_fill(kinds[i / 4], i, bytes, SIZE);
        lcz_codec_options options = typed_options(level, types[i % 4]);
        options.row = 77;
        CHECK_LE(coded_size(options, SIZE), coded_size(lcz_level_options(level), SIZE) * 108 / 100);
    }
}

static void three_bytes_are_as_small_as_the_same_numbers_in_four(void) {
    const test_source source = {.seed = 1};
    for (uint32_t channels = 1; channels <= 8; channels *= 2) {
        TEST_CASE(channels, "%u channels", channels);
        for (uint32_t at = 0; at < SIZE; at++) {
            const uint64_t byte =
                test_sound_byte(&source, at / 4 * 3 + min_u32(at % 4, 2), channels);
            bytes[at] = (uint8_t)(at % 4 < 3 ? byte : 0 - (byte >> 7 & 1));
        }
        const size_t words = coded_size(lcz_level_options(5), SIZE);
        for (uint32_t at = 0; at < SIZE; at++)
            bytes[at] = (uint8_t)test_sound_byte(&source, at, channels);
        CHECK_LE(coded_size(lcz_level_options(5), SIZE / 4 * 3), words * 108 / 100);
    }
}

/* More fields than a plan has room for, and no two neighbours alike. */
/* The float's exponent then stands where that of an f64 would. */
static void eight_bytes_that_end_in_a_float_are_no_double(void) {
    test_random random = {1};
    double walk = 3;
    for (uint32_t at = 0; at < SIZE; at += 8) {
        walk += 0.001 * test_random_normal(&random);
        const uint64_t record = test_random_below(&random, 16) |
                                test_random_below(&random, 1000) << 16 |
                                test_float_bits(walk, 4) << 32;
        memcpy(bytes + at, &record, sizeof record);
    }
    CHECK_LE(coded_size(lcz_level_options(5), SIZE),
             coded_size(typed_options(5, "u16,u16,f32"), SIZE) * 102 / 100);
}

static void the_most_crowded_record_comes_back(void) {
    enum { BYTES = 510 };
    for (uint32_t at = 0; at < SIZE; at++) {
        const uint32_t place = at % BYTES;
        bytes[at] = (uint8_t)(test_random_at(1, place) +
                              test_random_at(2, at) % (place % 3 == 1 ? 256 : place % 3 + 2));
    }
    CHECK_LE(coded_size(lcz_level_options(5), SIZE), SIZE * 8 / 10);
}

int main(void) {
    cpu = lcz_cpu_create(lcz_isa_best());
    CHECK(cpu != NULL);
    RUN_TEST(a_table_is_near_its_columns_after_any_header);
    RUN_TEST(a_hinted_table_is_near_its_columns_at_each_level);
    RUN_TEST(a_wrong_record_or_row_costs_little);
    RUN_TEST(three_bytes_are_as_small_as_the_same_numbers_in_four);
    RUN_TEST(eight_bytes_that_end_in_a_float_are_no_double);
    RUN_TEST(the_most_crowded_record_comes_back);
    lcz_cpu_destroy(cpu);
    return 0;
}
