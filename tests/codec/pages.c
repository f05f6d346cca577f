/* Each feature of pages is really chosen, and every instruction set writes and reads it alike. */
#include "tests/codec/page_samples.h"
#include "tests/codec/spans.h"

#include <math.h>

static engine_set engines;
static uint8_t bytes[4 * LCZ_PAGE_BYTES];

/* Codes the start of `bytes`, and checks what is said of the first chunk. Returns the size. */
static size_t check_coding(const lcz_codec_options *options, uint32_t size, const char *phrases) {
    uint8_t *src = memcpy(test_alloc(size), bytes, size);
    encoded_span first = encode_span(engines.cpus[0], options, src, size);
    const description words = describe(first.chunks, span_payload(&first, 0));
    check_phrases(&words, phrases);
    for (uint32_t i = 0; i < engines.count; i++) {
        encoded_span span = encode_span(engines.cpus[i], options, src, size);
        check_same_span(&span, &first);
        check_span_decodes(engines.cpus[i], &span, src);
        free_span(&span);
    }
    free_span(&first);
    free(src);
    return first.size;
}

static void each_feature_is_chosen_at_each_width(void) {
    page_sample sample;
    for (uint32_t i = 0; (sample = page_sample_at(i)).data.kind; i++) {
        fill_page_sample(&sample, bytes);
        CHECK_LE(check_coding(&sample.options, sample.size, sample.phrases), sample.size);
    }
}

static void codes_that_outgrow_their_room_give_way_to_bit_packing(void) {
    lcz_codec_options options = lcz_level_options(5);
    options.width = 1;
    fill_bursts(bytes, LCZ_PAGE_BYTES);
    check_coding(&options, LCZ_PAGE_BYTES / 2, "8-bit/Rice codes");
    check_coding(&options, LCZ_PAGE_BYTES, "8-bit/bit packing");
}

static void a_page_that_would_grow_is_stored_among_coded_ones(void) {
    lcz_codec_options options = lcz_level_options(5);
    options.chunk_size = sizeof bytes;
    test_fill("smooth/2", 1, bytes, sizeof bytes);
    const size_t coded = check_coding(&options, sizeof bytes, "4 pages, first 16-bit");
    test_fill("random/1", 1, bytes, LCZ_PAGE_BYTES);
    CHECK_LE(check_coding(&options, sizeof bytes, "4 pages, first stored"),
             LCZ_PAGE_BYTES + coded * 3 / 4 * 105 / 100);
}

/* Rice codes lose about 2% on a normal distribution, and the headers take a little. */
static void rice_codes_come_close_to_the_entropy(void) {
    lcz_codec_options options = lcz_level_options(5);
    options.width = 2;
    for (uint32_t deviation = 20; deviation < 3000; deviation += deviation / 2) {
        test_random random = {deviation};
        TEST_CASE(deviation, "deviation %u", deviation);
        for (size_t at = 0; at < sizeof bytes; at += 2) {
            const uint16_t x = (uint16_t)(20000 + deviation * test_random_normal(&random));
            memcpy(bytes + at, &x, sizeof x);
        }
        const double bits = log2(deviation * sqrt(2 * M_PI * M_E));
        CHECK_LE(check_coding(&options, sizeof bytes, "Rice codes"),
                 1.08 * bits / 16 * (double)sizeof bytes);
    }
}

/* `width` is a hint, or 0. */
static size_t size_at(uint32_t level, uint32_t width) {
    lcz_codec_options options = lcz_level_options(level);
    options.width = (uint8_t)width;
    encoded_span span = encode_span(engines.cpus[engines.count - 1], &options, bytes, sizeof bytes);
    free_span(&span);
    return span.size;
}

/* The allowance is for data that takes hardly more than its headers. */
static void no_kind_of_data_grows_from_the_first_level_to_the_default(void) {
    for (size_t i = 0, count = test_data_count(); i < count; i++) {
        const test_data data = test_data_at(i);
        TEST_CASE(i, "%s", data.name);
        test_data_fill(&data, i, bytes, sizeof bytes);
        CHECK_LE(size_at(5, 0), size_at(1, 0) * 105 / 100 + sizeof bytes / 100);
    }
}

/* Neighbours say nothing about these values, so their width and their start are hard to see. */
static void unordered_values_come_out_alike_with_and_without_a_hint(void) {
    static const struct {
        const char *kind;
        uint32_t first_level;
    } cases[] = {{"weights/2", 1},
                 {"weights/4", 1},
                 {"half-weights/2", 1},
                 {"few-values/4", 3},
                 {"few-values/8", 3}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const test_data data = test_data_named(cases[i].kind);
        for (uint32_t seed = 1; seed <= 8; seed++) {
            test_data_fill(&data, seed, bytes, sizeof bytes);
            for (uint32_t level = cases[i].first_level; level <= 5; level += 2) {
                TEST_CASE(seed, "%s, level %u", data.name, level);
                const size_t plain = size_at(level, 0);
                const size_t hinted = size_at(level, data.width);
                CHECK_LE(plain, hinted * 105 / 100);
                CHECK_LE(hinted, plain * 105 / 100);
            }
        }
    }
}

/* Read backwards from its exponent, a small whole number is a float too. */
static void small_whole_numbers_are_read_as_the_floats_that_they_are(void) {
    for (uint32_t level = 1; level <= 6; level++) {
        TEST_CASE(level, "level %u", level);
        for (uint32_t i = 0; i < sizeof bytes / 4; i++) {
            const float x =
                rintf(60 + 50 * sinf((float)i / 90)) + (float)(test_random_at(level, i) % 3);
            memcpy(bytes + 4 * i, &x, sizeof x);
        }
        const lcz_codec_options options = lcz_level_options(level);
        CHECK_LE(check_coding(&options, sizeof bytes, "32-bit: floats in steps of 1"),
                 sizeof bytes / 8);
    }
}

static void random_booleans_take_a_bit_each(void) {
    for (uint32_t level = 1; level <= 5; level++) {
        TEST_CASE(level, "level %u", level);
        for (uint32_t i = 0; i < sizeof bytes; i++)
            bytes[i] = (uint8_t)(test_random_at(level, i) % 2);
        CHECK_LE(size_at(level, 1), sizeof bytes / 8 * 105 / 100);
    }
}

/* So few changes are sampled that they say little about what a value costs. */
static void long_runs_of_labels_are_dropped_as_repeats(void) {
    static const uint32_t run_lengths[] = {90, 101, 181, 250};
    for (uint32_t n = 0; n < sizeof run_lengths / sizeof *run_lengths; n++) {
        for (uint32_t i = 0; i < sizeof bytes / 4; i++) {
            const uint32_t label = i / run_lengths[n] * 7 % 5;
            memcpy(bytes + 4 * i, &label, sizeof label);
        }
        for (uint32_t level = 2; level <= 5; level++) {
            TEST_CASE(n, "runs of %u, level %u", run_lengths[n], level);
            CHECK_LE(size_at(level, 4), sizeof bytes / 100);
        }
    }
}

static void a_stretch_of_noise_does_not_spoil_the_ranks_of_its_region(void) {
    enum { NOISE_BYTES = 2048 };
    for (uint32_t seed = 0; seed < 8; seed++) {
        TEST_CASE(seed, "level %u", 3 + seed % 3);
        test_fill("weights/2", seed, bytes, sizeof bytes);
        const size_t clean = size_at(3 + seed % 3, 2);
        test_fill("random/1", seed, bytes + seed * (sizeof bytes - NOISE_BYTES) / 14 * 2,
                  NOISE_BYTES);
        CHECK_LE(size_at(3 + seed % 3, 2), clean * 105 / 100 + NOISE_BYTES);
    }
}

int main(void) {
    engines = open_engines();
    RUN_TEST(each_feature_is_chosen_at_each_width);
    RUN_TEST(codes_that_outgrow_their_room_give_way_to_bit_packing);
    RUN_TEST(a_page_that_would_grow_is_stored_among_coded_ones);
    RUN_TEST(rice_codes_come_close_to_the_entropy);
    RUN_TEST(no_kind_of_data_grows_from_the_first_level_to_the_default);
    RUN_TEST(a_stretch_of_noise_does_not_spoil_the_ranks_of_its_region);
    RUN_TEST(unordered_values_come_out_alike_with_and_without_a_hint);
    RUN_TEST(small_whole_numbers_are_read_as_the_floats_that_they_are);
    RUN_TEST(random_booleans_take_a_bit_each);
    RUN_TEST(long_runs_of_labels_are_dropped_as_repeats);
    close_engines(&engines);
    return 0;
}
