/* Each step of sections is really chosen for some generated data, so the round trips reach it. */
#include "tests/codec/spans.h"

/* Words of lcz_describe_chunk. */
static const char *const steps[] = {
    "zeros",
    "stored",
    "8-bit",
    "16-bit",
    "32-bit",
    "64-bit",
    "big-endian",
    "from byte",
    " fields",
    "; then ",
    "fill value",
    "repeats dropped",
    "matches",
    "dictionary of",
    "integers in steps of",
    "ordered floats",
    "sign rotated",
    "low bits dropped",
    "floats in steps of",
    "binary grids",
    "f32 rounded to",
    "patches",
    "differences at 1,",
    "differences at 3",
    "1 then 1",
    "then 360",
    "swept as",
    "bit packing",
    ", rANS",
    "adaptive rANS",
};

enum { STEPS = sizeof steps / sizeof *steps, SAMPLE_BYTES = 48 << 10 };

static void note_steps(lcz_cpu *cpu, const lcz_codec_options *options, const uint8_t *src,
                       bool *seen) {
    char text[2048];
    encoded_span span = encode_span(cpu, options, src, SAMPLE_BYTES);
    check_span_decodes(cpu, &span, src);
    lcz_describe_chunk(span.chunks, span_payload(&span, 0), text, sizeof text);
    CHECK(!strstr(text, "malformed"));
    for (uint32_t step = 0; step < STEPS; step++)
        seen[step] |= strstr(text, steps[step]) != NULL;
    free_span(&span);
}

/* A walk around zero, as sign and magnitude, in steps of 4. */
static void fill_crossings(uint8_t *bytes) {
    test_random random = {1};
    double x = 0;
    for (uint32_t at = 0; at < SAMPLE_BYTES; at += 2) {
        x = 0.9 * x + 100 * test_random_normal(&random);
        const uint16_t bits = (uint16_t)(x < 0 ? 0x8000 - x : x) & 0xFFFC;
        memcpy(bytes + at, &bits, sizeof bits);
    }
}

static void each_step_is_chosen_for_some_data(void) {
    static uint8_t bytes[SAMPLE_BYTES + 1];
    bool seen[STEPS] = {false};
    lcz_cpu *cpu = lcz_cpu_create(lcz_isa_best());
    CHECK(cpu != NULL);
    for (size_t i = 0, count = test_data_count(); i < count; i++) {
        const test_data data = test_data_at(i);
        lcz_codec_options options = lcz_level_options(data.big_endian ? 6 : 7);
        TEST_CASE(i, "%s", data.name);
        test_data_fill(&data, i, bytes, sizeof bytes);
        note_steps(cpu, &options, bytes + data.big_endian, seen);
        options = lcz_level_options(6);
        options.width = (uint8_t)data.width;
        options.big_endian = data.big_endian;
        note_steps(cpu, &options, bytes, seen);
    }
    lcz_codec_options hinted = lcz_level_options(6);
    hinted.width = 2;
    fill_crossings(bytes);
    note_steps(cpu, &hinted, bytes, seen);
    lcz_cpu_destroy(cpu);
    for (uint32_t step = 0; step < STEPS; step++) {
        TEST_CASE(0, "%s", steps[step]);
        CHECK(seen[step]);
    }
}

int main(void) {
    RUN_TEST(each_step_is_chosen_for_some_data);
    return 0;
}
