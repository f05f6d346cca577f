/* Sections do not refer to each other, so any run of them is a payload. */
#include "codec/zstd/divide.h"

#include "codec/sections/section_header.h"

enum { LEAST_BYTES = 4096 }; /* a shorter section stays with its neighbour */

/* The first sections of a chunk. */
typedef struct {
    uint32_t raw_size, stored_size;
} front;

/* Those that agree on their prospect. The payload is the engine's own, and so is trusted. */
static front find_front(const lcz_chunk *chunk, const uint8_t *raw, const uint8_t *payload,
                        lcz_prospect *prospect, void *user) {
    payload_in in = {payload, 0, chunk->stored_size};
    front alike = {0, 0};
    bool judged = false, hopeful = false;
    for (lcz_section section;
         read_section(&in, true, chunk->raw_size - alike.raw_size, &section);) {
        for (uint32_t i = 0; i < section.header.fields; i++) {
            lcz_field_header field;
            memcpy(&field, payload + in.at, sizeof field);
            in.at += field.size;
        }
        const uint32_t size = section.header.size;
        if (size >= LEAST_BYTES &&
            (judged || chunk->raw_size - alike.raw_size - size >= LEAST_BYTES)) {
            const bool own = prospect(user, raw + alike.raw_size, size, in.at - alike.stored_size);
            if (judged && own != hopeful)
                break;
            judged = true;
            hopeful = own;
        }
        alike = (front){alike.raw_size + size, in.at};
    }
    return alike;
}

static void close_part(const lcz_cpu *cpu, lcz_chunk *chunk, const uint8_t *raw,
                       const uint8_t *payload, front part) {
    *chunk = (lcz_chunk){0, part.raw_size, part.stored_size, 0, LCZ_PIPELINE_EXTENDED};
    lcz_cpu_check_chunk(cpu, raw, payload, chunk);
}

bool lcz_divide_chunks(const lcz_cpu *cpu, lcz_encoded_span *span, lcz_prospect *prospect,
                       void *user) {
    const uint32_t before = span->chunk_count;
    const uint8_t *raw = span->raw;
    uint8_t *payload = span->records + LCZ_CHUNK_HEADER_BYTES;
    for (uint32_t i = 0; i < span->chunk_count && span->chunk_count < span->chunk_capacity; i++) {
        lcz_chunk *chunk = &span->chunks[i];
        const front first = chunk->pipeline == LCZ_PIPELINE_EXTENDED
                                ? find_front(chunk, raw, payload, prospect, user)
                                : (front){chunk->raw_size, chunk->stored_size};
        const front rest = {chunk->raw_size - first.raw_size,
                            chunk->stored_size - first.stored_size};
        /* Each part must pay for its header and its entry in the index. */
        if (first.stored_size + 2 * LCZ_CHUNK_HEADER_BYTES < first.raw_size &&
            rest.stored_size + 2 * LCZ_CHUNK_HEADER_BYTES < rest.raw_size) {
            uint8_t *cut = payload + first.stored_size;
            memmove(cut + LCZ_CHUNK_HEADER_BYTES, cut,
                    (size_t)(span->records + span->records_size - cut));
            memmove(chunk + 1, chunk, (span->chunk_count++ - i) * sizeof *chunk);
            span->records_size += LCZ_CHUNK_HEADER_BYTES;
            close_part(cpu, chunk, raw, payload, first);
            close_part(cpu, chunk + 1, raw + first.raw_size, cut + LCZ_CHUNK_HEADER_BYTES, rest);
        }
        raw += chunk->raw_size;
        payload += LCZ_CHUNK_HEADER_BYTES + lcz_padded_size(chunk->stored_size);
    }
    return span->chunk_count > before;
}
