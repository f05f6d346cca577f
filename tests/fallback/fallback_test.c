/* The zstd fallback, on spans from the CPU engine. */
#include <zstd.h>

#include "codec/zstd/fallback.h"
#include "tests/support/data.h"

enum { SEED = 7, MAX_CHUNKS = LCZ_SPAN_BYTES / LCZ_CHUNK_MIN_BYTES, CHUNK = 128 << 10 };

static lcz_cpu *cpu;
static lcz_fallback *fallback;
static uint8_t raw[LCZ_SPAN_BYTES];
static uint8_t decoded[LCZ_SPAN_BYTES + LCZ_SPAN_BYTES / 64];
static uint8_t records[LCZ_SPAN_BYTES + (MAX_CHUNKS + 2) * LCZ_CHUNK_HEADER_BYTES];
static lcz_chunk chunks[MAX_CHUNKS];

static void check_decodes(const lcz_encoded_span *span, uint32_t max_chunk_size) {
    size_t record = 0;
    size_t position = 0;
    for (const lcz_chunk *chunk = chunks; chunk < chunks + span->chunk_count; chunk++) {
        CHECK_LE(chunk->raw_size, max_chunk_size);
        CHECK_LE(chunk->stored_size, chunk->raw_size);
        record += LCZ_CHUNK_HEADER_BYTES;
        CHECK_EQ(lcz_cpu_decode_chunk(cpu, chunk, records + record, decoded + position),
                 LCZ_VERDICT_GOOD);
        record += lcz_padded_size(chunk->stored_size);
        position += chunk->raw_size;
    }
    CHECK_EQ(record, span->records_size);
    CHECK_EQ(position, span->raw_size);
    CHECK_BYTES(decoded, span->raw, position);
}

/* Encodes the start of `raw`, runs the fallback, and checks that the result decodes. */
static lcz_encoded_span improve(uint32_t size, uint8_t level, uint32_t chunk_size,
                                uint32_t max_chunk_size) {
    uint8_t *exact = memcpy(test_alloc(size), raw, size);
    const lcz_codec_options options = {.level = lcz_level_numbered(level),
                                       .chunk_size = chunk_size};
    const size_t before = lcz_cpu_encode_span(cpu, &options, exact, size, records, chunks);
    lcz_encoded_span span = {
        exact, size, records, before, chunks, (size + chunk_size - 1) / chunk_size, 0};
    CHECK(lcz_fallback_improve(fallback, cpu, &options.level, max_chunk_size, &span));
    CHECK_LE(span.records_size, before);
    check_decodes(&span, max_chunk_size);
    free(exact);
    span.raw = raw;
    return span;
}

static lcz_encoded_span improve_by_default(uint32_t size, uint8_t level) {
    return improve(size, level, lcz_level_options(level).chunk_size, LCZ_CHUNK_MAX_BYTES);
}

/* The allowance is for one header and its padding. */
static void check_near_zstd(uint32_t size) {
    const size_t ours = improve_by_default(size, 5).records_size;
    const size_t theirs = ZSTD_compress(decoded, sizeof decoded, raw, size, 3);
    CHECK_LE(ours, theirs + theirs / 20 + LCZ_CHUNK_HEADER_BYTES + LCZ_RECORD_ALIGNMENT);
}

static void no_kind_of_data_is_much_larger_than_under_zstd(void) {
    for (size_t i = 0; i < test_data_count(); i++) {
        const test_data data = test_data_at(i);
        if (data.big_endian)
            continue;
        TEST_CASE(SEED, "%s", data.name);
        test_data_fill(&data, SEED, raw, 3 * CHUNK);
        check_near_zstd(3 * CHUNK);
    }
}

static void numbers_stay_with_the_engine(void) {
    static const char *const kinds[] = {"smooth/2", "grid-float/4", "masked-float/4", "weights/2"};
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        test_fill(kinds[i], SEED, raw, 2 * CHUNK);
        for (uint8_t level = 1; level <= 9; level += 4) {
            TEST_CASE(SEED, "%s, level %u", kinds[i], level);
            const lcz_encoded_span span = improve_by_default(2 * CHUNK, level);
            for (uint32_t chunk = 0; chunk < span.chunk_count; chunk++)
                CHECK(!lcz_pipeline_needs_host(chunks[chunk].pipeline));
        }
    }
}

static void small_bytes_are_not_taken_for_text(void) {
    for (uint32_t i = 0; i < 2 * CHUNK; i++)
        raw[i] = (uint8_t)(test_random_at(SEED, i) % 10);
    for (uint8_t level = 1; level <= 3; level++) {
        TEST_CASE(SEED, "level %u", level);
        CHECK_EQ(improve_by_default(2 * CHUNK, level).chunk_count, 2 * CHUNK / LCZ_PAGE_BYTES);
        CHECK_EQ(chunks[0].pipeline, LCZ_PIPELINE_PAGES);
    }
}

static void text_of_any_size_is_near_zstd(void) {
    static const uint32_t sizes[] = {1,    15,   100,       2047,  2048,      2049,
                                     5000, 9999, CHUNK - 1, CHUNK, CHUNK + 1, CHUNK + 300};
    test_fill("text/1", SEED, raw, CHUNK + 300);
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        TEST_CASE(SEED, "%u bytes", sizes[i]);
        check_near_zstd(sizes[i]);
    }
}

static void text_goes_to_zstd_at_every_level(void) {
    test_fill("text/1", SEED, raw, 2 * CHUNK);
    for (uint8_t level = 1; level <= 9; level++) {
        TEST_CASE(SEED, "level %u", level);
        CHECK_EQ(improve_by_default(2 * CHUNK, level).chunk_count, 1);
        CHECK_EQ(chunks[0].pipeline, LCZ_PIPELINE_ZSTD);
    }
}

static void a_distant_repeat_is_found(void) {
    static const char *const kinds[] = {"random/1", "grid-float/4", "smooth/2"};
    const uint32_t period = 300008;
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        TEST_CASE(SEED, "%s", kinds[i]);
        test_fill(kinds[i], SEED, raw, period);
        for (uint32_t at = period; at < LCZ_SPAN_BYTES; at++)
            raw[at] = raw[at - period];
        check_near_zstd(LCZ_SPAN_BYTES);
    }
}

static void only_the_text_of_a_mixed_span_goes_to_zstd(void) {
    test_fill("grid-float/4", SEED, raw, 8 * CHUNK);
    test_fill("text/1", SEED, raw + CHUNK, 2 * CHUNK);
    test_fill("text/1", SEED + 1, raw + 5 * CHUNK, CHUNK);
    for (uint8_t level = 5; level <= 6; level++) {
        TEST_CASE(SEED, "level %u", level);
        const uint32_t each = CHUNK / lcz_level_options(level).chunk_size;
        const lcz_encoded_span span = improve_by_default(8 * CHUNK, level);
        CHECK_EQ(span.chunk_count, 5 * each + 2);
        for (uint32_t i = 0; i < span.chunk_count; i++)
            CHECK_EQ(chunks[i].pipeline == LCZ_PIPELINE_ZSTD, i == each || i == 3 * each + 1);
    }
}

/* Phrases of numbers below 2^16, as in tokenized text. */
static uint32_t fill_phrases(uint32_t count, uint32_t width, bool big_endian) {
    test_random random = {SEED};
    memset(raw, 0, (size_t)count * width);
    for (uint32_t i = 0, phrase = 0, left = 0; i < count; i++) {
        if (left == 0)
            phrase = (uint32_t)(test_random_next(&random) % 2000), left = 1 + phrase % 8;
        const uint32_t token = (8 * phrase + --left) * 0x9E3779B1U >> 16;
        for (uint32_t byte = 0; byte < 2; byte++)
            raw[i * width + (big_endian ? width - 1 - byte : byte)] = (uint8_t)(token >> 8 * byte);
    }
    return count * width;
}

static void small_numbers_cost_no_more_in_wide_integers(void) {
    const uint32_t count = 100001;
    const size_t narrow = improve_by_default(fill_phrases(count, 2, false), 5).records_size;
    for (uint32_t i = 0; i < 4; i++) {
        TEST_CASE(SEED, "%u bytes, big-endian %u", 4U << i / 2, i % 2);
        const uint32_t size = fill_phrases(count, 4U << i / 2, i % 2) - i;
        CHECK_LE(improve_by_default(size, 5).records_size, narrow + narrow / 50);
        CHECK_EQ(chunks[0].pipeline, LCZ_PIPELINE_PARTED);
    }
}

static void a_header_before_numbers_goes_to_zstd(void) {
    for (uint32_t i = 0, walk = 0; i < 8 * CHUNK; i += 4) {
        walk += (uint32_t)(test_random_at(SEED, i) % 200);
        memcpy(raw + i, &walk, sizeof walk);
    }
    for (uint32_t i = 0; i < 16000; i++)
        raw[i] = (uint8_t)(i % 80 < 70 ? i % 80 * 0x9E3779B1U >> 24 : i / 80);
    const lcz_encoded_span span = improve_by_default(8 * CHUNK, 5);
    for (uint32_t i = 0; i < span.chunk_count; i++)
        CHECK_EQ(lcz_pipeline_needs_host(chunks[i].pipeline), i == 0);
}

/* The numbers take over half of their size, so the header's chunk is not much larger than theirs.
 */
static void a_header_of_text_before_noisy_numbers_goes_to_zstd(void) {
    for (uint32_t i = 0; i < 8 * CHUNK; i += 4) {
        const uint32_t number = (uint32_t)(test_random_at(SEED, i) % (1 << 22));
        memcpy(raw + i, &number, sizeof number);
    }
    test_fill("text/1", SEED, raw, 24000);
    const lcz_encoded_span span = improve_by_default(8 * CHUNK, 5);
    CHECK(span.chunk_count > 1);
    for (uint32_t i = 0; i < span.chunk_count; i++)
        CHECK_EQ(lcz_pipeline_needs_host(chunks[i].pipeline), i == 0);
}

/* Stronger levels of zstd take repeats in them that do not pay. */
static void skewed_bytes_do_not_grow_with_the_level(void) {
    for (uint32_t i = 0; i < 8 * CHUNK; i++) {
        const uint64_t bits = test_random_at(SEED, i);
        raw[i] = (uint8_t)(bits % 5 < 2 ? (bits >> 8) % 64 + (bits >> 16) % 64 - 64 : 0);
    }
    const size_t fastest = improve_by_default(8 * CHUNK, 1).records_size;
    for (uint8_t level = 2; level <= 6; level++) {
        TEST_CASE(SEED, "level %u", level);
        CHECK_LE(improve_by_default(8 * CHUNK, level).records_size, fastest + fastest / 50);
    }
}

static void lone_numbers_do_not_grow_at_the_highest_levels(void) {
    for (uint32_t i = 0; i < 2 * CHUNK; i += 2) {
        const uint64_t bits = test_random_at(SEED, i);
        const int16_t number =
            (int16_t)(bits % 330 ? 0 : (int)((bits >> 16) % 64 + (bits >> 32) % 64) - 64);
        raw[i] = (uint8_t)((uint16_t)number >> 8);
        raw[i + 1] = (uint8_t)number;
    }
    const size_t seventh = improve_by_default(2 * CHUNK, 7).records_size;
    for (uint8_t level = 8; level <= 9; level++)
        CHECK_LE(improve_by_default(2 * CHUNK, level).records_size, seventh + seventh / 50);
}

static void chunks_stay_within_the_largest_size(void) {
    const uint32_t size = 5 * CHUNK + 77;
    test_fill("text/1", SEED, raw, size);
    for (uint32_t largest = LCZ_CHUNK_MIN_BYTES; largest <= LCZ_CHUNK_MAX_BYTES; largest *= 8) {
        TEST_CASE(SEED, "at most %u bytes", largest);
        CHECK_EQ(improve(size, 5, LCZ_CHUNK_MIN_BYTES, largest).chunk_count, size / largest + 1);
    }
}

static void a_span_of_zeros_becomes_one_chunk(void) {
    memset(raw, 0, sizeof raw);
    CHECK_EQ(improve_by_default(LCZ_SPAN_BYTES, 5).records_size, LCZ_CHUNK_HEADER_BYTES);
    CHECK_EQ(chunks[0].pipeline, LCZ_PIPELINE_ZEROS);
}

/* Threads take spans in any order, so nothing may carry over from one to the next. */
static void earlier_spans_leave_no_trace(void) {
    test_fill("recurring/8", SEED, raw, 2 * CHUNK);
    test_fill("text/1", SEED, raw + 2 * CHUNK, CHUNK);
    const size_t size = improve_by_default(3 * CHUNK, 5).records_size;
    const lcz_chunk first = chunks[0];
    lcz_fallback_destroy(fallback);
    fallback = lcz_fallback_create();
    CHECK_EQ(improve_by_default(3 * CHUNK, 5).records_size, size);
    CHECK_BYTES(&chunks[0], &first, sizeof first);
}

int main(void) {
    cpu = lcz_cpu_create(lcz_isa_best());
    fallback = lcz_fallback_create();
    CHECK(cpu && fallback);
    RUN_TEST(no_kind_of_data_is_much_larger_than_under_zstd);
    RUN_TEST(numbers_stay_with_the_engine);
    RUN_TEST(small_bytes_are_not_taken_for_text);
    RUN_TEST(text_of_any_size_is_near_zstd);
    RUN_TEST(text_goes_to_zstd_at_every_level);
    RUN_TEST(a_distant_repeat_is_found);
    RUN_TEST(only_the_text_of_a_mixed_span_goes_to_zstd);
    RUN_TEST(small_numbers_cost_no_more_in_wide_integers);
    RUN_TEST(a_header_before_numbers_goes_to_zstd);
    RUN_TEST(a_header_of_text_before_noisy_numbers_goes_to_zstd);
    RUN_TEST(skewed_bytes_do_not_grow_with_the_level);
    RUN_TEST(lone_numbers_do_not_grow_at_the_highest_levels);
    RUN_TEST(chunks_stay_within_the_largest_size);
    RUN_TEST(a_span_of_zeros_becomes_one_chunk);
    RUN_TEST(earlier_spans_leave_no_trace);
    lcz_fallback_destroy(fallback);
    lcz_cpu_destroy(cpu);
    return 0;
}
