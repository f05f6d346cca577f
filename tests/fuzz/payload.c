/* The decoder of each pipeline, with the checks bypassed. Every instruction set gives one verdict,
 * and the same bytes where it accepts the payload, whatever earlier chunks left in its memory. */
#include "tests/codec/spans.h"
#include "tests/fuzz/files.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static engine_set used;
    if (used.count == 0)
        used = open_engines();
    const loose_chunk loose = first_chunk(data, size);
    const lcz_chunk *chunk = &loose.chunk;
    uint8_t *first = test_alloc(chunk->raw_size);
    uint8_t *other = test_alloc(chunk->raw_size + 1);

    /* A new engine's buffers are as small as this chunk allows. */
    lcz_cpu *fresh = lcz_cpu_create(lcz_isa_best());
    CHECK(fresh != NULL);
    const lcz_verdict verdict = lcz_cpu_decode_chunk(fresh, chunk, loose.payload, first);
    lcz_cpu_destroy(fresh);
    CHECK(verdict != LCZ_VERDICT_PAYLOAD_CHECK && verdict != LCZ_VERDICT_NO_MEMORY);

    lcz_cpu *cpu = used.cpus[chunk->payload_check % used.count];
    CHECK_EQ(lcz_cpu_decode_chunk(cpu, chunk, loose.payload, other + 1), verdict);
    if (verdict == LCZ_VERDICT_CHECKSUM)
        CHECK_BYTES(other + 1, first, chunk->raw_size);

    char text[300];
    const size_t capacity = 1 + size % sizeof text;
    lcz_describe_chunk(chunk, loose.payload, text, capacity);
    CHECK(strlen(text) < capacity);
    free(first);
    free(other);
    free(loose.payload);
    return 0;
}
