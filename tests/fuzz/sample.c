/* Inputs that describe something to compress. */
#include "tests/fuzz/sample.h"

#include "format/frame_header.h"
#include "tests/codec/spans.h"

enum { KINDS = 256, MOST_EDITS = 24, HEAD_BYTES = 14 };

static const test_data *kind_of(uint32_t number) {
    static test_data kinds[KINDS];
    static size_t count;
    if (count == 0) {
        count = test_data_count();
        CHECK_LE(count, KINDS);
        for (size_t i = 0; i < count; i++)
            kinds[i] = test_data_at(i);
    }
    CHECK(count > 0);
    return &kinds[number % count];
}

static void generate(fuzz_input *input, uint8_t *bytes, size_t size) {
    test_data data = *kind_of(take_number(input, 1));
    data.row = 1 + (take_number(input, 2) + 359) % 5000;
    test_data_fill(&data, take_number(input, 1), bytes, size);
}

static void edit(fuzz_input *input, uint8_t *bytes, uint32_t size) {
    const uint32_t way = take_number(input, 1);
    const uint32_t at = take_number(input, 3) % size;
    const uint32_t length = take_number(input, 3) % (size - at) + 1;
    if (way % 4 == 0) {
        generate(input, bytes + at, length);
    } else if (way % 4 == 1) {
        memmove(bytes + at, bytes + take_number(input, 3) % (size - length + 1), length);
    } else {
        /* A pattern, once or at a steady distance. */
        const fuzz_input pattern = take_bytes(input, 1 + way / 4);
        const size_t step = way % 4 == 2 ? size : pattern.left + take_number(input, 1) + 1;
        for (size_t i = 0; i + pattern.left <= length; i += step - (step > 1))
            memcpy(bytes + at + i, pattern.next, pattern.left);
    }
}

static void take_options(fuzz_input *input, fuzz_sample *sample) {
    static const char *const types[] = {"i24", "u8x3", "u16be,i24,f64x9",
                                        "i64,u32,f64,u8,f64,f32,u16"};
    lcz_codec_options options = lcz_level_options(sample->level);
    const uint32_t chunk = take_number(input, 1) % 16;
    if (chunk >= 6 && chunk <= 12)
        options.chunk_size = (uint32_t)LCZ_CHUNK_MIN_BYTES << (chunk - 6);
    const uint32_t hints = take_number(input, 1);
    const uint32_t row = take_number(input, 2);
    options.width = (uint8_t)(hints & 4 ? 1 << hints % 4 : 0);
    options.big_endian = options.width && hints & 8;
    options.row = hints & 16 ? row : 0;
    sample->type = hints >> 5 >= 6 && !options.width ? types[hints % 4] : NULL;
    if (sample->type)
        options.record = typed_options(1, sample->type).record;
    sample->options = options;
}

/* The test vectors, from which fuzzing starts, all begin alike. So the first chunk's checksum,
 * which tells them apart, is mixed into the bytes that name the level and the data. */
static void take_head(fuzz_input *input, uint8_t *head) {
    enum { CHECKSUM_AT = LCZ_FRAME_HEADER_BYTES + 16 };
    test_random random = {input->left >= CHECKSUM_AT + 8 ? lcz_get_le64(input->next + CHECKSUM_AT)
                                                         : 0};
    test_random_fill(&random, head, HEAD_BYTES);
    for (uint32_t i = 0; i < HEAD_BYTES; i++)
        head[i] ^= (uint8_t)take_number(input, 1);
}

fuzz_sample make_sample(const uint8_t *data, size_t size) {
    /* Most samples are small, as those run fastest. */
    static const uint32_t most_bytes[8] = {300,     5 << 10,  5 << 10,  9 << 10,
                                           9 << 10, 20 << 10, 70 << 10, 280 << 10};
    uint8_t head[HEAD_BYTES];
    fuzz_input edits = {data, size};
    fuzz_input input = {head, sizeof head};
    take_head(&edits, head);
    fuzz_sample sample = {.level = 1 + take_number(&input, 1) % 9};
    take_options(&input, &sample);
    sample.choice = take_number(&input, 1);
    const uint32_t scale = take_number(&input, 1);
    sample.size = 1 + take_number(&input, 3) % most_bytes[scale % 8];
    if (scale & 8)
        sample.size = (sample.size + 4095) / 4096 * 4096;
    sample.bytes = test_alloc(sample.size);
    generate(&input, sample.bytes, sample.size);
    for (uint32_t i = 0; i < MOST_EDITS && edits.left > 0; i++)
        edit(&edits, sample.bytes, sample.size);
    return sample;
}

void set_options(lcz_context *context, const fuzz_sample *sample) {
    const lcz_codec_options *options = &sample->options;
    CHECK_EQ(lcz_set(context, LCZ_PARAM_LEVEL, sample->level), LCZ_OK);
    CHECK_EQ(lcz_set(context, LCZ_PARAM_CHUNK_SIZE, options->chunk_size), LCZ_OK);
    CHECK_EQ(lcz_set(context, LCZ_PARAM_TYPE_WIDTH, options->width), LCZ_OK);
    CHECK_EQ(lcz_set(context, LCZ_PARAM_BIG_ENDIAN, options->big_endian), LCZ_OK);
    CHECK_EQ(lcz_set(context, LCZ_PARAM_ROW, options->row), LCZ_OK);
    if (sample->type)
        CHECK_EQ(lcz_set_type(context, sample->type), LCZ_OK);
}
