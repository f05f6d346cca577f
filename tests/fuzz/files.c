/* Inputs that are lcz files. */
#include "tests/fuzz/files.h"

#include "format/chunk_header.h"
#include "format/footer.h"
#include "format/short_form.h"
#include "format/skippable.h"
#include "stream/worker.h"
#include "tests/support/file.h"

enum { SMALL_BYTES = 64 << 10, MOST_DECODED_BYTES = 3 << 20 };

static lcz_cpu *shared_cpu(void) {
    static lcz_cpu *cpu;
    if (!cpu)
        cpu = lcz_cpu_create(lcz_isa_best());
    CHECK(cpu != NULL);
    return cpu;
}

fuzz_input shared_base(void) {
    static fuzz_input bytes;
    if (!bytes.next)
        bytes.next = test_read_file(LCZ_VECTOR_BASE, &bytes.left);
    return bytes;
}

static lcz_base *opened_base(void) {
    static lcz_base *base;
    if (!base)
        CHECK_EQ(lcz_base_open_memory(NULL, shared_base().next, shared_base().left, &base), LCZ_OK);
    return base;
}

lcz_context *shared_context(void) {
    static lcz_context *context;
    if (!context) {
        CHECK_EQ(lcz_context_create(&context), LCZ_OK);
        CHECK_EQ(lcz_set(context, LCZ_PARAM_THREADS, 1), LCZ_OK);
        CHECK_EQ(lcz_set_base(context, opened_base()), LCZ_OK);
    }
    return context;
}

static uint32_t payload_check(const uint8_t *payload, uint32_t stored_size) {
    return lcz_cpu_payload_check(shared_cpu(), payload, stored_size);
}

/* Tags and digests move by what the new checksums changed, so a wrong one stays wrong. */
typedef struct {
    uint64_t digest_change;
    uint32_t tag_change;
    size_t decoded;
} resealer;

/* The checksum of a chunk's differences is in its payload. */
static void fit_differences(const lcz_chunk *chunk, uint8_t *payload, uint8_t *raw) {
    lcz_chunk inner = *chunk;
    lcz_base_tail tail;
    if (lcz_base_tail_read(&inner, payload, &tail) != LCZ_VERDICT_GOOD ||
        lcz_cpu_decode_chunk(shared_cpu(), &inner, payload, raw) != LCZ_VERDICT_CHECKSUM)
        return;
    tail.differences_hash = XXH3_64bits(raw, inner.raw_size);
    lcz_base_tail_write(payload + inner.stored_size, tail);
}

static void fit_checks(resealer *self, lcz_chunk_header *header, uint8_t *payload) {
    static lcz_worker worker;
    lcz_chunk *chunk = &header->chunk;
    chunk->payload_check = payload_check(payload, chunk->stored_size);
    if ((self->decoded += chunk->raw_size) > MOST_DECODED_BYTES)
        return;
    uint8_t *raw = test_alloc(chunk->raw_size);
    if (chunk->pipeline == LCZ_PIPELINE_BASED) {
        fit_differences(chunk, payload, raw);
        chunk->payload_check = payload_check(payload, chunk->stored_size);
    }
    const lcz_verdict verdict =
        lcz_worker_decode(&worker, opened_base(), chunk, payload, raw, &(lcz_error){0});
    if (verdict == LCZ_VERDICT_CHECKSUM || verdict == LCZ_VERDICT_WRONG_BASE) {
        const uint64_t hash = XXH3_64bits(raw, chunk->raw_size);
        self->digest_change += lcz_digest_term(hash, header->position) -
                               lcz_digest_term(chunk->raw_hash, header->position);
        if (header->position == 0)
            self->tag_change = lcz_stream_tag(hash ^ chunk->raw_hash);
        chunk->raw_hash = hash;
    }
    free(raw);
}

/* Each of these returns the bytes that it dealt with. */
static size_t reseal_chunk(resealer *self, uint8_t *record, size_t room) {
    lcz_chunk_header header;
    lcz_seal(record, LCZ_CHUNK_HEADER_BYTES);
    if (lcz_chunk_header_read(record, LCZ_CHUNK_LOG_MAX, &header) != LCZ_FLAW_NONE ||
        lcz_chunk_record_size(&header.chunk) > room)
        return LCZ_CHUNK_HEADER_BYTES;
    fit_checks(self, &header, record + LCZ_CHUNK_HEADER_BYTES);
    header.tag ^= self->tag_change;
    lcz_chunk_header_write(record, &header);
    return lcz_chunk_record_size(&header.chunk);
}

static size_t reseal_short_form(resealer *self, uint8_t *stream, size_t room) {
    lcz_chunk_header header = {0};
    lcz_chunk *chunk = &header.chunk;
    lcz_seal(stream, LCZ_SHORT_HEAD_BYTES);
    if (lcz_short_head_read(stream, chunk) != LCZ_FLAW_NONE || lcz_short_size(chunk) > room ||
        lcz_short_read(stream, stream + lcz_short_tail_offset(chunk), chunk) != LCZ_FLAW_NONE)
        return LCZ_SHORT_HEAD_BYTES;
    fit_checks(self, &header, stream + LCZ_SHORT_HEAD_BYTES);
    lcz_short_tail_write(stream + lcz_short_tail_offset(chunk), chunk);
    return lcz_short_size(chunk);
}

static size_t reseal_skippable(uint8_t *record, size_t room) {
    const uint32_t size = lcz_get_le32(record + 8);
    lcz_seal(record, LCZ_SKIPPABLE_EDGE_BYTES);
    if (size > LCZ_SKIPPABLE_MAX_BYTES || lcz_skippable_record_size(size) > room)
        return LCZ_SKIPPABLE_EDGE_BYTES;
    const uint32_t body = lcz_skippable_record_size(size) - LCZ_SKIPPABLE_EDGE_BYTES;
    lcz_put_le32(record + body, (uint32_t)XXH3_64bits(record, body));
    return body;
}

static size_t reseal_footer(const resealer *self, uint8_t *footer, size_t before) {
    const uint32_t entries = lcz_get_le16(footer + 24) + lcz_get_le16(footer + 26);
    if (lcz_index_size(entries) <= before) {
        uint32_t sum = 0;
        for (uint32_t i = 0; i < entries; i++)
            sum += lcz_index_term(i, lcz_index_entry_read(footer - lcz_index_size(entries), i));
        lcz_put_le32(footer + 36, sum);
    }
    lcz_put_le64(footer + 8, lcz_get_le64(footer + 8) + self->digest_change);
    lcz_put_le32(footer + 32, lcz_get_le32(footer + 32) ^ self->tag_change);
    lcz_seal(footer, LCZ_FOOTER_BYTES);
    return LCZ_FOOTER_BYTES;
}

static size_t reseal_next(resealer *self, uint8_t *at, size_t before, size_t room) {
    if (lcz_is_short_head(at))
        return reseal_short_form(self, at, room);
    if (lcz_get_le32(at) == LCZ_CHUNK_MARKER && room >= LCZ_CHUNK_HEADER_BYTES)
        return reseal_chunk(self, at, room);
    if (lcz_get_le32(at) == LCZ_SKIPPABLE_MARKER)
        return reseal_skippable(at, room);
    if (room >= LCZ_FOOTER_BYTES && lcz_get_le32(at + 40) == LCZ_FOOTER_MARKER)
        return reseal_footer(self, at, before);
    const bool opens_frame = lcz_get_le64(at) == LCZ_MAGIC;
    if (opens_frame && !(at[9] & LCZ_REQUIRED_CONTINUES))
        *self = (resealer){.decoded = self->decoded};
    if (opens_frame || lcz_get_le32(at + 8) == LCZ_SKIPPABLE_TAIL_MARKER)
        lcz_seal(at, LCZ_RECORD_ALIGNMENT);
    return LCZ_RECORD_ALIGNMENT;
}

void with_and_without_checks(const uint8_t *file, size_t size,
                             void (*check)(const uint8_t *file, size_t size)) {
    uint8_t *copy = memcpy(test_alloc(size), file, size);
    resealer self = {0};
    for (size_t at = 0; at + LCZ_RECORD_ALIGNMENT <= size;)
        at += reseal_next(&self, copy + at, at, size - at);
    check(file, size);
    if (memcmp(copy, file, size) != 0)
        check(copy, size);
    free(copy);
}

loose_chunk first_chunk(const uint8_t *file, size_t size) {
    fuzz_input input = {file, size};
    lcz_chunk chunk = {0};
    take_bytes(&input, LCZ_FRAME_HEADER_BYTES);
    if (input.left >= LCZ_SHORT_TAIL_BYTES && lcz_is_short_head(file)) {
        (void)lcz_short_read(file, file + size - LCZ_SHORT_TAIL_BYTES, &chunk);
    } else {
        take_bytes(&input, 4);
        chunk.pipeline = take_number(&input, 4);
        chunk.raw_size = take_number(&input, 4);
        chunk.stored_size = take_number(&input, 4);
        take_bytes(&input, LCZ_CHUNK_HEADER_BYTES - 16);
    }
    if (chunk.raw_size == 0 || chunk.raw_size > LCZ_CHUNK_MAX_BYTES)
        chunk.raw_size = chunk.raw_size % SMALL_BYTES + 1;
    const fuzz_input stored =
        take_bytes(&input, chunk.stored_size < chunk.raw_size ? chunk.stored_size : chunk.raw_size);
    chunk.stored_size = (uint32_t)stored.left;
    const uint32_t padded = lcz_padded_size(chunk.stored_size);
    uint8_t *payload = memcpy(memset(test_alloc(padded), 0, padded), stored.next, stored.left);
    chunk.payload_check = payload_check(payload, chunk.stored_size);
    return (loose_chunk){chunk, payload};
}

decoded_file decode_file(const uint8_t *file, size_t size) {
    uint64_t claimed = 0;
    const lcz_status sized = lcz_decompressed_size(shared_context(), file, size, &claimed);
    decoded_file decoded = {.capacity = SMALL_BYTES};
    if (sized == LCZ_OK && claimed <= MOST_DECODED_BYTES)
        decoded.capacity = (size_t)claimed + size / LCZ_RECORD_ALIGNMENT % 2;
    decoded.bytes = test_alloc(decoded.capacity);
    decoded.status = lcz_decompress(shared_context(), file, size, decoded.bytes, decoded.capacity,
                                    &decoded.size);
    CHECK_LE(decoded.size, decoded.capacity);
    CHECK_EQ(decoded.status == LCZ_OK, lcz_message(shared_context())[0] == 0);
    CHECK(is_verdict(decoded.status) || decoded.status == LCZ_ERROR_OUTPUT_FULL);
    CHECK(decoded.status != LCZ_OK || (sized == LCZ_OK && claimed == decoded.size));
    return decoded;
}
