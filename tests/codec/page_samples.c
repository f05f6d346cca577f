/* A page of data for each feature of pipeline 5. The data leave a planner little doubt. */
#include "tests/codec/page_samples.h"
#include "tests/codec/spans.h"

enum { SHORT_BYTES = 20003, SEEDS = 8, WIDE = 2 | 4 | 8, NARROW = 1 | 2 | 4 };

static bool one_in(test_source *s, uint64_t odds) {
    return test_random_below(&s->random, odds) == 0;
}

static uint64_t far_value(const test_source *s) {
    return UINT64_C(0xB5C6D7E8F9A1B2C3) >> (64 - 8 * s->width);
}

static uint64_t half_filled(test_source *s) {
    return one_in(s, 2) ? far_value(s) : test_smooth(s);
}

static uint64_t seldom_filled(test_source *s) {
    return one_in(s, 8) ? far_value(s) : test_smooth(s);
}

static uint64_t mostly_filled(test_source *s) {
    return one_in(s, 300) ? test_noise(s) : far_value(s);
}

static uint64_t filled_in_stretches(test_source *s) {
    return s->index % 157 < 80 ? far_value(s) : test_smooth(s);
}

static uint64_t filled_grid(test_source *s) {
    return test_wave((double)(s->index % s->row) / 83.1) > 0.2 ? far_value(s) : test_grid(s);
}

/* Each column has a slope of its own, which only two differences down the column take out. */
static uint64_t sloped_columns(test_source *s) {
    const uint64_t column = test_random_at(s->seed, s->index % s->row);
    return column % 4096 + column / 4096 % 200 * (s->index / s->row) + one_in(s, 2);
}

static uint64_t filled_slopes(test_source *s) {
    return s->index % s->row % 90 < 30 ? far_value(s) : sloped_columns(s);
}

static uint64_t short_runs(test_source *s) {
    return s->held = one_in(s, 3) ? test_noise(s) : s->held;
}

/* The value of a number. Its top bits are clear, which shows where an element starts. */
static uint64_t scattered(const test_source *s, uint64_t number) {
    return test_random_at(s->seed, number) >> (64 - 8 * s->width + s->width / 2 * 3 / 2);
}

/* New values keep coming, and most return soon after. */
static uint64_t returning(test_source *s) {
    const uint64_t last = s->left;
    if (s->held < 16 || one_in(s, 5))
        s->left = s->held++;
    while (s->index > 0 && s->left == last)
        s->left = s->held - 1 - test_random_below(&s->random, 16);
    return s->width == 2 ? test_random_at(s->seed, s->left) : scattered(s, s->left);
}

static uint64_t palette(test_source *s) {
    return scattered(s, test_random_below(&s->random, 60));
}

static uint64_t filled_palette(test_source *s) {
    return s->index % 157 < 60 ? far_value(s) : palette(s);
}

static uint64_t decimal_palette(test_source *s) {
    return test_float_bits((double)(palette(s) % 900000) / 100, s->width);
}

static uint64_t multiples_and_misfits(test_source *s) {
    return (s->width == 1 ? test_multiples(s) / 7 : test_multiples(s) / 2) * 4 + (s->index == 1000);
}

static uint64_t filled_decimals(test_source *s) {
    return s->index % 157 < 60 ? test_float_bits(1e20, s->width) : test_special_floats(s);
}

/* A walk around zero: as sign and magnitude in 16 bits, or else as floats. */
static uint64_t crossings(test_source *s) {
    const double x = 0.9 * (double)(int64_t)s->held + 100 * test_random_normal(&s->random);
    s->held = (uint64_t)(int64_t)x;
    if (s->width == 2)
        return (uint64_t)(x < 0 ? 0x8000 - x : x);
    return test_float_bits(x * 1.2345e-7, s->width);
}

static uint64_t widened_decimals(test_source *s) {
    const int64_t cents = (int64_t)(9e4 * test_series(s) + 20 * test_random_normal(&s->random));
    return test_float_bits((float)((double)cents / 100), 8);
}

static uint64_t cubic(test_source *s) {
    return s->index * s->index * s->index + test_random_below(&s->random, 2);
}

static uint64_t filled_weights(test_source *s) {
    return one_in(s, 4) ? (uint64_t)0x3D << (8 * s->width - 8) : test_weights(s);
}

static uint64_t even_walk(test_source *s) {
    return s->held += (uint64_t)(int64_t)(20 * test_random_normal(&s->random));
}

static uint64_t rare_counts(test_source *s) {
    return (uint64_t)one_in(s, 40) + one_in(s, 40);
}

static uint64_t common_counts(test_source *s) {
    return (uint64_t)one_in(s, 8) + one_in(s, 8) + one_in(s, 8);
}

static uint64_t counts_and_a_hot_pixel(test_source *s) {
    return s->index == 1234 ? 200 : rare_counts(s);
}

static uint64_t sorted_indices(test_source *s) {
    return s->held += one_in(s, 12) ? 7 * (1 + test_random_below(&s->random, 99)) : 7;
}

/* Three significant digits, over several decades and both signs. */
static uint64_t rounded_by_decade(test_source *s) {
    const double x = 30 * test_wave((double)s->index / 777) + 0.1 * test_random_normal(&s->random);
    const double size = x < 0 ? -x : x;
    const double steps = size >= 10 ? 16 : size >= 1 ? 128 : size >= 0.1 ? 1024 : 16384;
    return test_float_bits((double)(int64_t)(x * steps) / steps, s->width);
}

static uint64_t groomed(test_source *s, uint64_t parity) {
    const uint64_t tail = (UINT64_C(1) << (8 * s->width - 20)) - 1;
    const uint64_t x =
        test_float_bits(288 + 20 * test_series(s) + test_random_normal(&s->random), s->width);
    return s->index % 2 == parity ? x | tail : x & ~tail;
}

static uint64_t groomed_evens(test_source *s) {
    return one_in(s, 50) ? 0 : groomed(s, 0);
}

static uint64_t groomed_odds(test_source *s) {
    return s->index % 157 < 60 ? test_float_bits(-999.9, s->width) : groomed(s, 1);
}

static uint64_t nibble_pairs(test_source *s) {
    const uint64_t high = (uint64_t)(8.5 + 2 * test_random_normal(&s->random));
    return high << 4 | (uint64_t)(8.5 + 2 * test_random_normal(&s->random));
}

static const struct {
    test_kind kind;
    uint32_t level;
    const char *phrases;
} features[] = {
    {{"packed", test_smooth, TEST_ANY_WIDTH}, 1, "differences at 1/bit packing"},
    {{"rice", test_smooth, TEST_ANY_WIDTH}, 5, "differences at 1/Rice codes"},
    {{"tail", test_outliers, TEST_ANY_WIDTH}, 5, "with a tail"},
    {{"no-tail", even_walk, WIDE}, 5, "without a tail"},
    {{"constant", test_constant, TEST_ANY_WIDTH}, 1, "!differences/bit packing"},
    {{"third-order", cubic, 4 | 8}, 5, "differences at 1 then 1 then 1"},
    {{"rows", test_grid, TEST_ANY_WIDTH}, 5, "then 360,"},
    {{"two-rows", sloped_columns, WIDE}, 5, "360 then 360,"},
    {{"columns", test_records, TEST_ANY_WIDTH}, 5, "in 3 columns"},
    {{"fields", test_mixed_records, TEST_FLOAT_WIDTHS}, 5, "in fields/ | /floats in steps of 0.1"},

    {{"affine", test_multiples, TEST_ANY_WIDTH}, 5, "integers in steps of/!patches"},
    {{"ordered", crossings, WIDE}, 5, "ordered floats"},
    {{"rotated", test_weights, TEST_ANY_WIDTH}, 1, "sign rotated"},
    {{"scaled", test_decimals, TEST_FLOAT_WIDTHS}, 5, "floats in steps of 0.01/!patches"},
    {{"widened", widened_decimals, 8}, 5, "widened floats in steps of 0.01"},
    {{"grid", test_stepped, TEST_FLOAT_WIDTHS}, 5, "binary grids"},
    {{"printed", test_printed, 8}, 5, "f32 rounded to"},
    {{"ranks", test_few_values, 1}, 5, "ranked values"},
    {{"magnitudes", test_weights, NARROW}, 5, "ranked magnitudes"},
    {{"masked-ranks", filled_weights, 2 | 4}, 5, "fill value/ranked"},
    {{"misfits", multiples_and_misfits, TEST_ANY_WIDTH}, 5, "integers in steps of/patches"},
    {{"specials", test_special_floats, TEST_FLOAT_WIDTHS}, 5, "floats in steps of/patches"},
    {{"masked-specials", filled_decimals, TEST_FLOAT_WIDTHS}, 5, "fill value/patches"},

    {{"digits", rounded_by_decade, TEST_FLOAT_WIDTHS}, 5, "floats of 3 digits"},
    {{"nibbles", nibble_pairs, 1}, 3, "ranked values"},
    {{"rare-counts", rare_counts, TEST_ANY_WIDTH}, 1, "counts as events"},
    {{"common-counts", common_counts, TEST_ANY_WIDTH}, 5, "counts as events"},
    {{"hot-pixel", counts_and_a_hot_pixel, TEST_ANY_WIDTH}, 1, "fill value 0x0,"},
    {{"ramp", sorted_indices, WIDE}, 2, "ramp, repeats dropped"},
    {{"groomed", groomed_evens, TEST_FLOAT_WIDTHS}, 5, "groomed/!columns"},
    {{"masked-groomed", groomed_odds, TEST_FLOAT_WIDTHS}, 5, "groomed, fill value/!patches"},

    {{"raw-bitmap", half_filled, WIDE}, 5, "fill value/raw bitmap"},
    {{"set-bits", seldom_filled, WIDE}, 5, "fill value/set bits listed"},
    {{"clear-bits", mostly_filled, TEST_ANY_WIDTH}, 5, "fill value/clear bits listed"},
    {{"changes", filled_in_stretches, WIDE}, 5, "fill value/changes listed"},
    {{"all-masked", test_constant, TEST_ANY_WIDTH}, 5, "fill value"},
    {{"masked-rows", filled_grid, WIDE}, 5, "fill value/then 360,"},
    {{"masked-two-rows", filled_slopes, WIDE}, 5, "fill value/360 then 360,"},
    {{"runs", test_runs, TEST_ANY_WIDTH}, 5, "repeats dropped/listed"},
    {{"short-runs", short_runs, TEST_ANY_WIDTH}, 5, "repeats dropped/raw bitmap"},
    {{"matches", returning, WIDE}, 5, "matches"},
    {{"dictionary", palette, WIDE}, 5, "dictionary of"},
    {{"masked-dictionary", filled_palette, WIDE}, 5, "fill value/dictionary of"},
    {{"mapped-dictionary", decimal_palette, TEST_FLOAT_WIDTHS}, 5, "dictionary of/in steps of"},
};

static uint64_t big_endian_table(test_source *s) {
    return test_table_byte(s, s->index + 9, 7, true);
}

static uint64_t wide_table(test_source *s) {
    return test_table_byte(s, s->index, 83, false);
}

static uint64_t mono_sound(test_source *s) {
    return test_sound_byte(s, s->index + 1, 1);
}

/* Big-endian, around the middle of the unsigned range, and with four bits unused. */
static uint64_t converter_codes(test_source *s) {
    const uint64_t byte = s->index % 3;
    return (test_sound_byte(s, s->index + 2 - 2 * byte, 1) & (byte == 2 ? 0xF0 : 0xFF)) ^
           (byte == 0 ? 0x80 : 0);
}

static uint64_t flagged_sound(test_source *s) {
    return s->index % 4 ? test_sound_byte(s, s->index / 4 * 3 + s->index % 4 - 1, 1)
                        : test_random_below(&s->random, 4);
}

static uint64_t opaque_photo(test_source *s) {
    return s->index % 4 == 3 ? 255 : test_colour(s, s->index / 4, s->index % 4);
}

#define TABLE_TYPE "i64,u32,f64,u8,f64,f32,u16"

/* Packed records are bytes to their generators. */
static const struct {
    test_kind kind;
    uint32_t level;
    const char *type, *phrases;
} records[] = {
    {{"table", test_table, 1}, 5, "auto", "records of 35 bytes/64-bit/steps of 0.01/!big-endian"},
    {{"big-endian-table", big_endian_table, 1}, 5, "auto", "records of 35 bytes/64-bit big-endian"},
    {{"wide-table", wide_table, 1}, 5, "auto", "records of 418 bytes"},
    {{"first-hinted-table", test_table, 1}, 1, TABLE_TYPE, "records of 35 bytes/steps of 0.01"},
    {{"third-hinted-table", test_table, 1}, 3, TABLE_TYPE, "records of 35 bytes/steps of 0.01"},
    {{"stereo", test_sound, 1}, 5, "auto", "24-bit/in 2 columns"},
    {{"hinted-stereo", test_sound, 1}, 2, "i24", "24-bit/in 2 columns"},
    {{"mono", mono_sound, 1}, 5, "auto", "24-bit from byte 2/!columns"},
    {{"converter", converter_codes, 1}, 5, "auto", "24-bit big-endian/integers in steps of 16"},
    {{"flagged", flagged_sound, 1}, 5, "u8,i24", "records of 4 bytes/24-bit"},
    {{"photo", test_photo, 1}, 5, "auto", "8-bit/in 3 columns/then 1500, by column"},
    {{"opaque-photo", opaque_photo, 1}, 5, "auto", "records of 4 bytes/in 3 columns"},
};

static page_sample make_record_sample(size_t number, bool whole) {
    page_sample sample = {{&records[number].kind, "", 1, 360, false},
                          whole ? LCZ_PAGE_BYTES : SHORT_BYTES,
                          records[number].level,
                          typed_options(records[number].level, records[number].type),
                          records[number].type,
                          ""};
    (void)snprintf(sample.data.name, sizeof sample.data.name, "%s", sample.data.kind->name);
    (void)snprintf(sample.phrases, sizeof sample.phrases, "%s", records[number].phrases);
    return sample;
}

static page_sample make_sample(size_t feature, uint32_t width, bool whole) {
    const uint32_t level = features[feature].level;
    page_sample sample = {{&features[feature].kind, "", width, 360, !whole && width > 1},
                          whole ? LCZ_PAGE_BYTES : SHORT_BYTES,
                          level,
                          lcz_level_options(level),
                          NULL,
                          ""};
    sample.options.row = sample.data.row;
    sample.options.width = (uint8_t)width;
    sample.options.big_endian = sample.data.big_endian;
    (void)snprintf(sample.data.name, sizeof sample.data.name, "%s/%u%s", sample.data.kind->name,
                   width, sample.data.big_endian ? "be" : "");
    (void)snprintf(sample.phrases, sizeof sample.phrases, "%u-bit%sbig-endian/%s", 8 * width,
                   sample.data.big_endian ? " " : "/!", features[feature].phrases);
    return sample;
}

page_sample page_sample_at(uint32_t number) {
    uint32_t left = number / 2;
    for (size_t feature = 0; feature < sizeof features / sizeof *features; feature++) {
        for (uint32_t width = 1; width <= 8; width *= 2) {
            if (features[feature].kind.widths & width && left-- == 0)
                return make_sample(feature, width, number % 2 == 0);
        }
    }
    if (left < sizeof records / sizeof *records)
        return make_record_sample(left, number % 2 == 0);
    return (page_sample){0};
}

page_sample page_sample_named(const char *name) {
    for (uint32_t number = 0;; number += 2) {
        const page_sample sample = page_sample_at(number);
        if (!sample.data.kind)
            test_fail(__FILE__, __LINE__, name);
        if (strcmp(sample.data.name, name) == 0)
            return sample;
    }
}

static description describe_encoding(lcz_cpu *cpu, const page_sample *sample,
                                     const uint8_t *bytes) {
    encoded_span span = encode_span(cpu, &sample->options, bytes, sample->size);
    const description words = describe(span.chunks, span_payload(&span, 0));
    free_span(&span);
    return words;
}

/* The planner goes by samples, so it may take a few seeds. */
void fill_page_sample(const page_sample *sample, uint8_t *bytes) {
    lcz_cpu *cpu = lcz_cpu_create(lcz_isa_best());
    CHECK(cpu != NULL);
    for (uint32_t seed = 1; seed <= SEEDS; seed++) {
        TEST_CASE(seed, "%s, level %u, %u bytes", sample->data.name, sample->level, sample->size);
        test_data_fill(&sample->data, seed, bytes, sample->size);
        const description words = describe_encoding(cpu, sample, bytes);
        if (has_phrases(&words, sample->phrases))
            break;
    }
    lcz_cpu_destroy(cpu);
}

void fill_bursts(uint8_t *bytes, size_t size) {
    test_random random = {1};
    uint64_t loud = 0;
    int walk = 0;
    for (size_t at = 0; at < size; at++) {
        loud = at % 16 ? loud : test_random_below(&random, 4);
        const int leap = 10 + (int)test_random_below(&random, 6);
        const bool down = test_random_below(&random, 2);
        walk += at / 4 % 4 != loud ? -down : down ? -leap : leap;
        bytes[at] = (uint8_t)walk;
    }
}
