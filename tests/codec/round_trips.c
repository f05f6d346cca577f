/* Seeded round trips: every instruction set writes the same bytes, and reads them back.
 * It prints a hash of all that it wrote, by which builds for one processor can be compared. */
#include "tests/codec/spans.h"

static engine_set engines;
static uint64_t fingerprint;

/* The long-lived engines hold what all earlier cases left; a new one holds nothing. */
static void check_round_trip(const test_data *data, const lcz_codec_options *options, uint32_t size,
                             uint64_t seed) {
    const uint32_t skipped = seed % 5 == 0 ? (uint32_t)(seed % 8) : 0;
    TEST_CASE(seed, "%s, pipeline %u, %u bytes in chunks of %u", data->name,
              options->level.pipeline, size, options->chunk_size);
    uint8_t *bytes = test_alloc(size + skipped);
    const uint8_t *src = bytes + skipped;
    test_data_fill(data, seed, bytes, size + skipped);
    lcz_cpu *fresh = lcz_cpu_create(lcz_isa_best());
    CHECK(fresh != NULL);
    encoded_span first = encode_span(fresh, options, src, size);
    lcz_cpu_destroy(fresh);
    for (uint32_t i = 0; i < engines.count; i++) {
        encoded_span span = encode_span(engines.cpus[i], options, src, size);
        check_same_span(&span, &first);
        check_span_decodes(engines.cpus[i], &span, src);
        free_span(&span);
    }
    for (uint32_t i = 0; i < first.count; i++)
        fingerprint = test_random_at(fingerprint, first.chunks[i].payload_check);
    free_span(&first);
    free(bytes);
}

/* AddressSanitizer is ten times slower. The step shares no factor with any loop's period. */
#ifdef __SANITIZE_ADDRESS__
enum { CASE_STEP = 7 };
#else
enum { CASE_STEP = 1 };
#endif

static void every_kind_round_trips_at_every_level(void) {
    for (uint32_t i = 0, count = 9 * (uint32_t)test_data_count(); i < count; i += CASE_STEP) {
        const test_data data = test_data_at(i / 9);
        const lcz_codec_options options = lcz_level_options(1 + i % 9);
        const uint32_t elements = 800 + (uint32_t)(test_random_at(i, 0) % 4000);
        check_round_trip(&data, &options, elements * data.width + i % 4 / 3, i);
    }
}

/* The smallest chunk, a group, the start of rANS and of its larger tables, a tile, a chunk. */
static void sizes_around_every_boundary_round_trip(void) {
    static const uint32_t elements[] = {1, 16, 20, 32, 40, 80, 160, 256, 768, 1024, 4096, 8192};
    const size_t kinds = test_data_count();
    CHECK(kinds > 0);
    for (uint32_t i = 0; i < 60 * sizeof elements / sizeof *elements; i += CASE_STEP) {
        const test_data data = test_data_at(test_random_at(i, 1) % kinds);
        const uint32_t sizes[] = {0, data.width - 1, data.width, data.width + 1, 2 * data.width};
        const uint32_t size = (elements[i / 60] - 1) * data.width + sizes[i % 5];
        lcz_codec_options options = lcz_level_options(1 + (uint32_t)(test_random_at(i, 2) % 9));
        options.chunk_size = (uint32_t)LCZ_CHUNK_MIN_BYTES << test_random_at(i, 3) % 5;
        check_round_trip(&data, &options, size ? size : 1, i);
    }
}

static void whole_chunks_and_spans_round_trip(void) {
    for (uint32_t i = 0, count = (uint32_t)test_data_count(); i < count; i += CASE_STEP) {
        const test_data data = test_data_at(i);
        const lcz_codec_options options = lcz_level_options(i % 2 ? 5 + i % 8 / 7 : 1 + i / 2 % 4);
        if (!data.big_endian || i % 4 == 0)
            check_round_trip(&data, &options, (128 << 10) - 1 + i % 3, i);
    }
    const test_data grid = test_data_named("masked-float/4");
    const test_data bytes = test_data_named("smooth/1");
    for (uint32_t level = 5; level <= 6; level++) {
        lcz_codec_options options = lcz_level_options(level);
        check_round_trip(&grid, &options, LCZ_SPAN_BYTES, 1);
        options.chunk_size = LCZ_CHUNK_MAX_BYTES;
        check_round_trip(&bytes, &options, LCZ_SPAN_BYTES, 1);
    }
}

static void wrong_hints_do_no_harm(void) {
    static const uint32_t rows[] = {0, 1, 7, 360, 30000, UINT32_MAX};
    for (uint32_t i = 0, count = (uint32_t)test_data_count(); i < count; i++) {
        const test_data data = test_data_at(i);
        lcz_codec_options options = lcz_level_options(1 + i % 7);
        options.width = (uint8_t)(1 << test_random_at(i, 0) % 4);
        options.big_endian = test_random_at(i, 1) % 2;
        options.row = rows[test_random_at(i, 2) % 6];
        check_round_trip(&data, &options, 9000 + i, i);
    }
}

int main(void) {
    engines = open_engines();
    RUN_TEST(every_kind_round_trips_at_every_level);
    RUN_TEST(sizes_around_every_boundary_round_trip);
    RUN_TEST(whole_chunks_and_spans_round_trip);
    RUN_TEST(wrong_hints_do_no_harm);
    (void)printf("%u instruction sets wrote %016" PRIx64 "\n", engines.count, fingerprint);
    close_engines(&engines);
    return 0;
}
