/* Chunks and skippable records by their number. */
#include <string.h>

#include "format/skippable.h"
#include "stream/amounts.h"
#include "stream/seek/seekable.h"

_Static_assert((int)LCZ_CHUNK_MAX_SIZE == (int)LCZ_CHUNK_MAX_BYTES, "one limit, two names");

static bool enter_chunk(lcz_seekable *seekable, uint64_t chunk, bool arguments_are_valid) {
    return lcz_seekable_enter(seekable,
                              arguments_are_valid && chunk < lcz_seekable_chunk_count(seekable));
}

static bool locate(lcz_seekable *seekable, uint64_t chunk, lcz_chunk_place *place,
                   lcz_error *error) {
    return lcz_locate_chunk(&seekable->locator, LCZ_COUNT_CHUNKS, chunk, place, error);
}

static bool fail_too_small(lcz_error *error, size_t size, size_t capacity) {
    return lcz_fail(error, LCZ_ERROR_OUTPUT_FULL, "%zu bytes do not fit in %zu", size, capacity);
}

lcz_status lcz_seekable_chunk_info(lcz_seekable *seekable, uint64_t chunk, lcz_chunk_info *info) {
    if (!enter_chunk(seekable, chunk, info && info->struct_size >= sizeof *info))
        return LCZ_ERROR_ARGUMENT;
    lcz_error error = {0};
    lcz_chunk_place place;
    lcz_chunk found;
    lcz_buffer scratch = {0};
    const uint8_t *header = NULL;
    if (locate(seekable, chunk, &place, &error))
        header = lcz_source_view(&seekable->source, &scratch,
                                 place.is_short ? place.extent : LCZ_CHUNK_HEADER_BYTES,
                                 place.file_offset, &error);
    if (header && lcz_check_chunk_header(&place, header, &found, &error))
        *info = (lcz_chunk_info){.struct_size = info->struct_size,
                                 .offset = place.offset,
                                 .compressed_offset = place.file_offset,
                                 .checksum = found.raw_hash,
                                 .size = found.raw_size,
                                 .compressed_size =
                                     place.is_short ? place.extent : lcz_chunk_record_size(&found),
                                 .pipeline = found.pipeline};
    lcz_buffer_free(&scratch);
    return lcz_seekable_leave(seekable, &error);
}

lcz_status lcz_seekable_describe_chunk(lcz_seekable *seekable, uint64_t chunk, char *text,
                                       size_t capacity) {
    if (!enter_chunk(seekable, chunk, text && capacity))
        return LCZ_ERROR_ARGUMENT;
    lcz_error error = {0};
    lcz_buffer scratch = {0};
    lcz_chunk_place place;
    lcz_chunk found;
    const uint8_t *record = NULL;
    text[0] = 0;
    if (locate(seekable, chunk, &place, &error))
        record =
            lcz_source_view(&seekable->source, &scratch, place.extent, place.file_offset, &error);
    if (record && lcz_check_chunk_header(&place, record, &found, &error))
        lcz_describe_with_base(&found, record + lcz_payload_offset(&place), text, capacity);
    lcz_buffer_free(&scratch);
    return lcz_seekable_leave(seekable, &error);
}

lcz_status lcz_seekable_read_chunk(lcz_seekable *seekable, uint64_t chunk, void *data,
                                   size_t capacity, size_t *size) {
    if (!enter_chunk(seekable, chunk, size && (data || !capacity)))
        return LCZ_ERROR_ARGUMENT;
    lcz_error error = {0};
    lcz_chunk_place place;
    *size = 0;
    if (locate(seekable, chunk, &place, &error)) {
        *size = place.raw_size;
        if (*size > capacity)
            fail_too_small(&error, *size, capacity);
        else
            lcz_cache_read(&seekable->cache, &place, 0, *size, data, &error);
    }
    return lcz_seekable_leave(seekable, &error);
}

static bool read_head(const lcz_source *source, const lcz_skippable_place *place,
                      lcz_skippable *head, lcz_error *error) {
    enum { USUAL_RECORD_BYTES = 16 << 10 };
    uint8_t bytes[LCZ_SKIPPABLE_EDGE_BYTES];
    if (lcz_source_lacks(source, sizeof bytes, place->file_offset))
        lcz_source_expect(source, lcz_at_most(place->extent, USUAL_RECORD_BYTES),
                          place->file_offset);
    if (!lcz_source_read(source, bytes, sizeof bytes, place->file_offset, error))
        return false;
    lcz_flaw flaw = lcz_skippable_head_read(bytes, head);
    if (!flaw && lcz_skippable_record_size(head->size) > place->extent)
        flaw = LCZ_FLAW_FIELD;
    return !flaw || lcz_fail_structure(error, flaw, "skippable record", bytes, sizeof bytes,
                                       place->file_offset);
}

static void read_data(const lcz_source *source, uint64_t offset, uint32_t size, void *data,
                      lcz_error *error) {
    lcz_buffer scratch = {0};
    const uint8_t *record =
        lcz_source_view(source, &scratch, lcz_skippable_record_size(size), offset, error);
    if (record && lcz_skippable_is_intact(record, size))
        memcpy(data, record + LCZ_SKIPPABLE_EDGE_BYTES, size);
    else if (record)
        lcz_error_set_flaw(error, LCZ_FLAW_CHECK, "skippable record", offset);
    lcz_buffer_free(&scratch);
}

lcz_status lcz_seekable_read_record(lcz_seekable *seekable, uint64_t record, lcz_record_info *info,
                                    void *data, size_t capacity) {
    if (!lcz_seekable_enter(seekable, info && info->struct_size >= sizeof *info &&
                                          record < lcz_seekable_record_count(seekable)))
        return LCZ_ERROR_ARGUMENT;
    lcz_error error = {0};
    lcz_skippable_place place;
    lcz_skippable head;
    if (lcz_locate_skippable(&seekable->locator, record, &place, &error) &&
        read_head(&seekable->source, &place, &head, &error)) {
        *info = (lcz_record_info){info->struct_size, place.offset, place.stream_offset, head.kind,
                                  head.size};
        if (data && head.size > capacity)
            fail_too_small(&error, head.size, capacity);
        else if (data)
            read_data(&seekable->source, place.file_offset, head.size, data, &error);
    }
    return lcz_seekable_leave(seekable, &error);
}
