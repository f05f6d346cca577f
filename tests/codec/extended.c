/* The stages of pipeline 6 are chosen for the data that they are meant for, and levels keep their
 * order. */
#include "codec/numeric/arithmetic.h"
#include "tests/codec/descriptions.h"
#include "tests/codec/section_samples.h"
#include "tests/codec/spans.h"

static engine_set engines;

static uint8_t *make(const section_sample *sample) {
    uint8_t *bytes = memset(test_alloc(sample->size), 0, sample->size);
    TEST_CASE(0, "%s", sample->name);
    sample->fill(bytes, sample->size, sample->width);
    return bytes;
}

static void each_sample_takes_its_stage_and_comes_near_its_noise(void) {
    for (const section_sample *sample = section_samples; sample->name; sample++) {
        uint8_t *bytes = make(sample);
        const lcz_codec_options options = lcz_level_options(sample->level);
        encoded_span first = encode_span(engines.cpus[0], &options, bytes, sample->size);
        for (uint32_t i = 0; i < engines.count; i++) {
            encoded_span span = encode_span(engines.cpus[i], &options, bytes, sample->size);
            check_same_span(&span, &first);
            check_span_decodes(engines.cpus[i], &span, bytes);
            free_span(&span);
        }
        const description words = describe(first.chunks, span_payload(&first, 0));
        check_phrases(&words, sample->phrases);
        CHECK_LE(100 * first.size, (size_t)sample->percent * sample->size);
        free_span(&first);
        free(bytes);
    }
}

static void check_order(const uint8_t *bytes, uint32_t size) {
    size_t least = size + 1024;
    for (unsigned level = 5; level <= 9; level++) {
        const lcz_codec_options options = lcz_level_options(level);
        encoded_span span = encode_span(engines.cpus[engines.count - 1], &options, bytes, size);
        CHECK_LE(span.size, least + max_u32((uint32_t)least / 50, size / 1000));
        least = span.size < least ? span.size : least;
        free_span(&span);
    }
}

/* By 2%, or a thousandth of the original. */
static void no_level_is_much_larger_than_a_lower_one(void) {
    enum { SIZE = 160 << 10 };
    static uint8_t bytes[SIZE];
    for (size_t i = 0; i < test_data_count(); i += 5) {
        const test_data data = test_data_at(i);
        TEST_CASE(i, "%s", data.name);
        test_data_fill(&data, i, bytes, SIZE);
        check_order(bytes, SIZE);
    }
    for (const section_sample *sample = section_samples; sample->name; sample++) {
        uint8_t *own = make(sample);
        check_order(own, sample->size);
        free(own);
    }
}

int main(void) {
    engines = open_engines();
    RUN_TEST(each_sample_takes_its_stage_and_comes_near_its_noise);
    RUN_TEST(no_level_is_much_larger_than_a_lower_one);
    close_engines(&engines);
    return 0;
}
