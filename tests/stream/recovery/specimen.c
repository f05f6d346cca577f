/* Frames the library's chunks anew, since its writer ends a frame only after thousands. */
#include "tests/stream/recovery/specimen.h"

#include "format/skippable.h"
#include "stream/amounts.h"
#include "stream/ledger.h"

/* The cut rules out the short form. */
static bytes in_small_chunks(bytes original) {
    lcz_context *context = new_context(1);
    CHECK_OK(lcz_set(context, LCZ_PARAM_CHUNK_SIZE, CHUNK));
    bytes packed = {0};
    lcz_writer *writer = NULL;
    CHECK_OK(lcz_writer_open(context, append_sink, &packed, &writer));
    CHECK_OK(lcz_writer_write(writer, original.data, original.size));
    CHECK_OK(lcz_writer_cut(writer));
    CHECK_OK(lcz_writer_finish(writer));
    lcz_writer_close(writer);
    lcz_context_destroy(context);
    return packed;
}

bytes inner_file(bytes original) {
    bytes packed = in_small_chunks(original);
    free(original.data);
    return packed;
}

bytes noise(uint64_t seed, size_t size) {
    bytes data = {test_alloc(size), size, size};
    test_random_fill(&(test_random){seed << 32}, data.data, size);
    return data;
}

bytes joined(bytes first, bytes second) {
    append(&first, second.data, second.size);
    free(second.data);
    return first;
}

static void open_frame(bytes *file, lcz_ledger *ledger, bool continues) {
    uint8_t header[LCZ_FRAME_HEADER_BYTES];
    lcz_frame_header_write(header, &(lcz_frame_header){lcz_chunk_log(CHUNK), continues, false});
    lcz_ledger_open_frame(ledger, continues);
    append(file, header, sizeof header);
}

static void close_frame(bytes *file, lcz_ledger *ledger, bool continued) {
    const uint8_t *tail = lcz_ledger_close_frame(ledger, continued);
    CHECK(tail != NULL);
    append(file, tail, lcz_ledger_tail_size(ledger));
}

/* Its data is its position. */
static void add_record(bytes *file, lcz_ledger *ledger, uint32_t kind, uint64_t position) {
    uint8_t record[3 * LCZ_SKIPPABLE_EDGE_BYTES];
    lcz_put_le64(record + LCZ_SKIPPABLE_EDGE_BYTES, position);
    lcz_skippable_enclose(record, (lcz_skippable){kind, sizeof position});
    CHECK(lcz_ledger_add_skippable(ledger, sizeof position));
    append(file, record, sizeof record);
}

/* Returns the bytes that it takes. */
static size_t add_chunk(specimen *to, lcz_ledger *ledger, const uint8_t *record) {
    lcz_chunk_header header;
    CHECK(!lcz_chunk_header_read(record, LCZ_CHUNK_LOG_MAX, &header));
    CHECK(lcz_ledger_add_chunk(ledger, &header) && to->chunk_count < MOST_CHUNKS);
    size_t size = lcz_chunk_record_size(&header.chunk);
    to->chunks[to->chunk_count++] =
        (known_chunk){to->file.size,         to->file.size + size, header.position,
                      header.chunk.raw_size, to->stream_count,     false};
    append(&to->file, record, size);
    return size;
}

void add_stream(specimen *to, bytes original, framing shape) {
    bytes packed = in_small_chunks(original);
    lcz_ledger ledger = {0};
    size_t start = to->file.size, at = LCZ_FRAME_HEADER_BYTES;
    open_frame(&to->file, &ledger, false);
    for (size_t count = 1; lcz_get_le32(packed.data + at) == LCZ_CHUNK_MARKER; count++) {
        at += add_chunk(to, &ledger, packed.data + at);
        if (shape.record_every && count % shape.record_every == 0)
            add_record(&to->file, &ledger, shape.record_kind,
                       ledger.frame.position + ledger.frame.raw_size);
        if (shape.frame_every && count % shape.frame_every == 0) {
            close_frame(&to->file, &ledger, true);
            open_frame(&to->file, &ledger, true);
        }
    }
    close_frame(&to->file, &ledger, false);
    CHECK(to->stream_count < MOST_STREAMS);
    to->streams[to->stream_count++] =
        (known_stream){to->original.size, original.size, start, to->file.size, false};
    to->original = joined(to->original, original);
    lcz_ledger_free(&ledger);
    free(packed.data);
}

specimen copy_of(const specimen *whole) {
    specimen copy = *whole;
    copy.file = (bytes){0};
    append(&copy.file, whole->file.data, whole->file.size);
    return copy;
}

void free_specimen(specimen *whole) {
    free(whole->file.data);
    free(whole->original.data);
}

/* Puts `with`, which may be a view of the file, in place of a range. */
static void replace(bytes *file, size_t from, size_t to, bytes with) {
    bytes result = {0};
    append(&result, file->data, from);
    append(&result, with.data, with.size);
    append(&result, file->data + to, file->size - to);
    free(file->data);
    *file = result;
}

static void touch(specimen *victim, size_t from, size_t to) {
    for (known_chunk *chunk = victim->chunks; chunk < victim->chunks + victim->chunk_count; chunk++)
        chunk->touched |= from < chunk->end && to > chunk->start;
    for (size_t i = 0; i < victim->stream_count; i++) {
        known_stream *stream = &victim->streams[i];
        stream->footer_touched |= from < stream->end && to > stream->end - LCZ_FOOTER_BYTES;
    }
}

void edit(specimen *victim, edit_kind kind, size_t at, size_t size, test_random *random) {
    size_t removed = kind == INSERT ? 0 : lcz_at_most(size, victim->file.size - at);
    bytes added = noise(test_random_next(random), kind == INSERT ? size
                                                  : kind == CUT  ? 0
                                                                 : removed);
    if (kind == ZERO)
        memset(added.data, 0, added.size);
    touch(victim, at, at + removed);
    replace(&victim->file, at, at + removed, added);
    free(added.data);
}

static bytes bytes_of(const specimen *victim, size_t chunk) {
    return slice(victim->file, victim->chunks[chunk].start, victim->chunks[chunk].end);
}

void swap_chunks(specimen *victim, size_t early, size_t late) {
    const known_chunk *a = &victim->chunks[early], *b = &victim->chunks[late];
    bytes moved = {0};
    append(&moved, victim->file.data + b->start, b->end - b->start);
    replace(&victim->file, b->start, b->end, bytes_of(victim, early));
    replace(&victim->file, a->start, a->end, moved);
    free(moved.data);
}

void repeat_chunk(specimen *victim, size_t chunk, size_t after) {
    size_t at = victim->chunks[after].end;
    replace(&victim->file, at, at, bytes_of(victim, chunk));
}

void drop_chunk(specimen *victim, size_t chunk) {
    const known_chunk *gone = &victim->chunks[chunk];
    edit(victim, CUT, gone->start, gone->end - gone->start, &(test_random){0});
}

static bool holds(const block *blocks, size_t count, size_t from, size_t to) {
    for (size_t i = 0; i < count; i++)
        if (blocks[i].from <= from && to <= blocks[i].to)
            return true;
    return false;
}

void rearrange(specimen *victim, const block *blocks, size_t count) {
    bytes result = {0};
    for (size_t i = 0; i < count; i++)
        append(&result, victim->file.data + blocks[i].from, blocks[i].to - blocks[i].from);
    free(victim->file.data);
    victim->file = result;
    for (known_chunk *chunk = victim->chunks; chunk < victim->chunks + victim->chunk_count; chunk++)
        chunk->touched |= !holds(blocks, count, chunk->start, chunk->end);
    for (size_t i = 0; i < victim->stream_count; i++) {
        known_stream *stream = &victim->streams[i];
        stream->footer_touched |=
            !holds(blocks, count, stream->end - LCZ_FOOTER_BYTES, stream->end);
    }
}
