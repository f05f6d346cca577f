/* Damaged payloads whose checks were made to fit: no stray access, and one verdict everywhere.
 * An argument gives the number of mutations of each payload. */
#include "tests/codec/spans.h"
#include "tests/support/mutate.h"

static engine_set engines;
static uint32_t mutations = 40;
static uint32_t verdicts_seen;

/* Where the steps accept a payload, they make the same bytes of it. */
static void check_one_verdict(const lcz_chunk *chunk, const uint8_t *payload, const uint8_t *src) {
    uint8_t *first = test_alloc(chunk->raw_size);
    uint8_t *other = test_alloc(chunk->raw_size);
    char text[200];
    const lcz_verdict verdict = lcz_cpu_decode_chunk(engines.cpus[0], chunk, payload, first);
    verdicts_seen |= 1U << verdict;
    if (verdict == LCZ_VERDICT_GOOD)
        CHECK_BYTES(first, src, chunk->raw_size);
    for (uint32_t i = 1; i < engines.count; i++) {
        CHECK_EQ(lcz_cpu_decode_chunk(engines.cpus[i], chunk, payload, other), verdict);
        if (verdict == LCZ_VERDICT_GOOD || verdict == LCZ_VERDICT_CHECKSUM)
            CHECK_BYTES(other, first, chunk->raw_size);
    }
    lcz_describe_chunk(chunk, payload, text, sizeof text);
    free(first);
    free(other);
}

static void check_mutation(const encoded_span *span, const uint8_t *src, uint64_t seed) {
    test_random random = {seed << 16};
    lcz_chunk chunk = span->chunks[0];
    if (test_random_below(&random, 16) == 0)
        chunk.stored_size = 16 + 16 * (uint32_t)test_random_below(&random, chunk.stored_size / 16);
    uint8_t *payload = test_alloc(chunk.stored_size);
    memcpy(payload, span_payload(span, 0), chunk.stored_size);
    for (uint64_t left = 1 + test_random_below(&random, 4) / 2; left > 0; left--)
        test_mutate(&random, payload, chunk.stored_size);
    lcz_cpu_check_chunk(engines.cpus[0], src, payload, &chunk);
    check_one_verdict(&chunk, payload, src);
    free(payload);
}

static void mutated_payloads_get_one_verdict(void) {
    static const uint32_t levels[] = {1, 5, 9};
    static uint8_t src[16384];
    for (uint32_t i = 0, count = 3 * (uint32_t)test_data_count(); i < count; i++) {
        const test_data data = test_data_at(i / 3);
        const lcz_codec_options options = lcz_level_options(levels[i % 3]);
        const uint32_t size = i % 2 ? 1024 * (data.width < 4 ? 4 : data.width) : 9000 + 13 * i;
        /* New engines have buffers as small as this chunk allows. */
        close_engines(&engines);
        engines = open_engines();
        test_data_fill(&data, i, src, size);
        encoded_span span = encode_span(engines.cpus[engines.count - 1], &options, src, size);
        for (uint32_t j = 0; j < mutations && span.chunks->pipeline == options.level.pipeline;
             j++) {
            const uint64_t seed = (uint64_t)j << 16 | i;
            TEST_CASE(seed, "%s, level %u", data.name, levels[i % 3]);
            check_mutation(&span, src, seed);
        }
        for (uint32_t j = 0; j < engines.count; j++)
            check_span_decodes(engines.cpus[j], &span, src);
        free_span(&span);
    }
    CHECK_EQ(verdicts_seen, 1 << LCZ_VERDICT_GOOD | 1 << LCZ_VERDICT_MALFORMED |
                                1 << LCZ_VERDICT_CHECKSUM | 1 << LCZ_VERDICT_UNSUPPORTED);
}

static void every_flipped_bit_fails_the_payload_check(void) {
    const lcz_codec_options options = lcz_level_options(5);
    uint8_t src[2000];
    test_fill("smooth/2", 1, src, sizeof src);
    encoded_span span = encode_span(engines.cpus[0], &options, src, sizeof src);
    uint8_t *payload = span.records + LCZ_CHUNK_HEADER_BYTES;
    for (uint32_t bit = 0; bit < 8 * span.chunks->stored_size; bit++) {
        payload[bit / 8] ^= (uint8_t)(1 << bit % 8);
        for (uint32_t i = 0; i < engines.count; i++)
            CHECK_EQ(lcz_cpu_decode_chunk(engines.cpus[i], span.chunks, payload, src),
                     LCZ_VERDICT_PAYLOAD_CHECK);
        payload[bit / 8] ^= (uint8_t)(1 << bit % 8);
    }
    free_span(&span);
}

int main(int count, char **arguments) {
    if (count > 1)
        mutations = (uint32_t)strtoul(arguments[1], NULL, 10);
    engines = open_engines();
    RUN_TEST(every_flipped_bit_fails_the_payload_check);
    RUN_TEST(mutated_payloads_get_one_verdict);
    close_engines(&engines);
    return 0;
}
