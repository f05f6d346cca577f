/* Every chunk is decoded, also one that is then copied, so that no damage moves into a new file. */
#include "stream/seek/copy.h"

#include "stream/amounts.h"
#include "stream/seek/seekable.h"

typedef struct {
    lcz_encoder *encoder;
    lcz_seekable *seekable;
    lcz_error *error;
    lcz_buffer raw, record;
} copying;

static bool decode(copying *job, uint64_t offset, size_t size) {
    if (!lcz_buffer_reserve(&job->raw, size))
        return lcz_fail_memory(job->error);
    size_t got = 0;
    lcz_status status = lcz_seekable_pread(job->seekable, job->raw.data, size, offset, &got);
    char cause[sizeof job->error->text];
    return !status || lcz_fail(job->error, status, "%s",
                               lcz_seekable_message(job->seekable, cause, sizeof cause));
}

static bool add_whole_chunk(copying *job, const lcz_chunk_place *place) {
    const uint8_t *record = lcz_source_view(&job->seekable->source, &job->record, place->extent,
                                            place->file_offset, job->error);
    lcz_chunk chunk;
    if (!record || !lcz_check_chunk_header(place, record, &chunk, job->error))
        return false;
    return lcz_encoder_allows(job->encoder, &chunk, job->seekable->cache.base)
               ? lcz_encoder_add_chunk(job->encoder, &chunk, record + lcz_payload_offset(place))
               : lcz_encoder_add_bytes(job->encoder, job->raw.data, chunk.raw_size);
}

void lcz_copy_range(lcz_encoder *encoder, lcz_seekable *seekable, uint64_t offset, uint64_t end) {
    copying job = {.encoder = encoder, .seekable = seekable, .error = &encoder->context->error};
    lcz_seekable_recover_from_fork(seekable);
    lcz_chunk_place place;
    for (bool good = true;
         good && offset < end &&
         lcz_locate_chunk(&seekable->locator, LCZ_COUNT_RAW_BYTES, offset, &place, job.error);) {
        size_t size = lcz_at_most(end - offset, (size_t)(place.offset + place.raw_size - offset));
        good = decode(&job, offset, size) &&
               (size == place.raw_size ? add_whole_chunk(&job, &place)
                                       : lcz_encoder_add_bytes(encoder, job.raw.data, size));
        offset += size;
    }
    lcz_buffer_free(&job.raw);
    lcz_buffer_free(&job.record);
}
