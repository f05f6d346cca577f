/* Regions that lean on their span's survey, or share a plan, are coded as well as by themselves. */
#include "tests/codec/spans.h"

enum { REGION = 128 << 10, REGIONS = LCZ_SPAN_BYTES / REGION };

static uint8_t bytes[LCZ_SPAN_BYTES];

/* Of the chunks that hold `REGION` bytes from `offset` on. */
static size_t coded_size(const encoded_span *span, const lcz_codec_options *options,
                         size_t offset) {
    size_t size = 0;
    for (size_t at = offset; at < offset + REGION; at += options->chunk_size) {
        const lcz_chunk *chunk = &span->chunks[at / options->chunk_size];
        CHECK(chunk->pipeline == options->level.pipeline || chunk->pipeline == LCZ_PIPELINE_PAGES);
        size += chunk->stored_size;
    }
    return size;
}

static void check_as_small_as_alone(lcz_cpu *cpu, uint32_t index) {
    const size_t offset = (size_t)index * REGION;
    for (uint32_t level = 5; level <= 6; level++) {
        const lcz_codec_options options = lcz_level_options(level);
        encoded_span span = encode_span(cpu, &options, bytes, sizeof bytes);
        encoded_span alone = encode_span(cpu, &options, bytes + offset, REGION);
        check_span_decodes(cpu, &span, bytes);
        /* The rows are still those of the span. */
        CHECK_LE(coded_size(&span, &options, offset), coded_size(&alone, &options, 0) / 100 * 107);
        free_span(&span);
        free_span(&alone);
    }
}

static void one_region_of_another_type_is_noticed(void) {
    static const char *const kinds[] = {"smooth/1",  "smooth/2",       "smooth/4be",
                                        "records/2", "smooth-float/4", "decimals/8"};
    const uint32_t count = sizeof kinds / sizeof *kinds;
    lcz_cpu *cpu = lcz_cpu_create(lcz_isa_best());
    CHECK(cpu != NULL);
    for (uint32_t i = 0; i < count * count; i++) {
        const uint32_t index = i % REGIONS;
        TEST_CASE(i, "%s among %s", kinds[i % count], kinds[i / count]);
        test_fill(kinds[i / count], i, bytes, sizeof bytes);
        test_fill(kinds[i % count], i, bytes + (size_t)index * REGION, REGION);
        check_as_small_as_alone(cpu, index);
    }
    lcz_cpu_destroy(cpu);
}

/* Each field needs another map, and a region holds no whole number of records. */
static void fields_keep_their_plans_where_a_record_straddles_regions(void) {
    static const uint32_t steps[] = {1, 7, 1000};
    uint32_t values[] = {0, 1U << 20, 1U << 28};
    test_random random = {1};
    for (uint32_t i = 0; i < sizeof bytes / 4; i++) {
        values[i % 3] += steps[i % 3] * (uint32_t)test_random_below(&random, 4U << 3 * (i % 3));
        memcpy(bytes + (size_t)i * 4, &values[i % 3], 4);
    }
    lcz_cpu *cpu = lcz_cpu_create(lcz_isa_best());
    CHECK(cpu != NULL);
    for (uint32_t index = 0; index < 6; index++) {
        TEST_CASE(1, "region %u", index);
        check_as_small_as_alone(cpu, index);
    }
    lcz_cpu_destroy(cpu);
}

int main(void) {
    RUN_TEST(one_region_of_another_type_is_noticed);
    RUN_TEST(fields_keep_their_plans_where_a_record_straddles_regions);
    return 0;
}
