/* The test vectors through the library's readers on the host, and through each instruction set. */
#include "tests/support/vectors.h"
#include "format/chunk_header.h"
#include "format/short_form.h"
#include "tests/codec/spans.h"

enum { ROOM_FOR_INVALID = 4 << 20 };

static engine_set engines;

static void check_buffer(const test_vector *vector) {
    const size_t capacity = vector->status ? ROOM_FOR_INVALID : vector->original_size;
    uint8_t *raw = test_alloc(capacity);
    size_t size = 0;
    CHECK_EQ(lcz_decompress(NULL, vector->bytes, vector->size, raw, capacity, &size),
             vector->status);
    CHECK(vector->status || (size == capacity && XXH3_64bits(raw, size) == vector->original_hash));
    free(raw);
}

static void check_chunk_everywhere(lcz_seekable *seekable, uint64_t number, const uint8_t *file) {
    lcz_chunk_info info = {.struct_size = sizeof info};
    lcz_chunk_header header;
    CHECK_EQ(lcz_seekable_chunk_info(seekable, number, &info), LCZ_OK);
    const uint8_t *record = file + info.compressed_offset;
    const bool is_short = lcz_is_short_head(record);
    const uint8_t *payload = record + (is_short ? LCZ_SHORT_HEAD_BYTES : LCZ_CHUNK_HEADER_BYTES);
    const uint8_t *tail = record + info.compressed_size - LCZ_SHORT_TAIL_BYTES;
    CHECK_EQ(is_short ? lcz_short_read(record, tail, &header.chunk)
                      : lcz_chunk_header_read(record, 21, &header),
             LCZ_FLAW_NONE);
    uint8_t *raw = test_alloc(info.size);
    for (uint32_t i = 0; i < engines.count; i++)
        CHECK_EQ(lcz_cpu_decode_chunk(engines.cpus[i], &header.chunk, payload, raw),
                 LCZ_VERDICT_GOOD);
    free(raw);
}

static void check_seekable(const test_vector *vector) {
    if (vector->status)
        return;
    lcz_seekable *seekable = NULL;
    CHECK_EQ(lcz_seekable_open_memory(NULL, vector->bytes, vector->size, &seekable), LCZ_OK);
    uint8_t *raw = test_alloc(vector->original_size + 1);
    size_t got = 0;
    CHECK_EQ(lcz_seekable_pread(seekable, raw, vector->original_size + 1, 0, &got), LCZ_OK);
    CHECK(got == vector->original_size && XXH3_64bits(raw, got) == vector->original_hash);
    for (uint64_t i = 0; i < lcz_seekable_chunk_count(seekable); i++)
        check_chunk_everywhere(seekable, i, vector->bytes);
    lcz_seekable_close(seekable);
    free(raw);
}

static void each_vector_gets_its_verdict(void) {
    test_each_vector(check_buffer);
}

static void each_good_vector_seeks_and_decodes_on_every_instruction_set(void) {
    test_each_vector(check_seekable);
}

int main(void) {
    engines = open_engines();
    RUN_TEST(each_vector_gets_its_verdict);
    RUN_TEST(each_good_vector_seeks_and_decodes_on_every_instruction_set);
    close_engines(&engines);
    return 0;
}
