/* What a recovered output must hold. */
#include "tests/stream/recovery/oracle.h"

loss losses[2 * MOST_CHUNKS];
size_t loss_count;
lcz_context *shared_context;
static size_t checked;

static int note_loss(void *user, lcz_loss kind, uint64_t offset, uint64_t size) {
    CHECK(user == losses && loss_count < COUNT(losses));
    losses[loss_count++] = (loss){kind, offset, size};
    return 0;
}

lcz_status recover_call(lcz_context *context, int in, int out) {
    loss_count = 0;
    return lcz_recover_fd(context, in, out, note_loss, losses);
}

lcz_status repair_call(lcz_context *context, int in, int out) {
    loss_count = 0;
    return lcz_repair_fd(context, in, out, note_loss, losses);
}

void check_only_loss(lcz_loss kind, uint64_t offset, uint64_t size) {
    CHECK_EQ(loss_count, 1);
    CHECK_EQ(losses[0].kind, kind);
    CHECK_EQ(losses[0].offset, offset);
    CHECK_EQ(losses[0].size, size);
}

static bool is_listed(uint64_t offset, uint64_t size) {
    for (const loss *entry = losses; entry < losses + loss_count; entry++)
        if (entry->kind == LCZ_LOSS_ZEROED && offset < entry->offset + entry->size &&
            offset + size > entry->offset) {
            CHECK(entry->offset <= offset && offset + size <= entry->offset + entry->size);
            return true;
        }
    return false;
}

/* A stream may be short only if its footer was touched, and then only with a word on that. */
static size_t recovered_size(const specimen *victim, size_t stream, size_t base) {
    const known_stream *known = &victim->streams[stream];
    size_t least = 0;
    for (size_t i = 0; i < victim->chunk_count; i++)
        if (victim->chunks[i].stream == stream && !victim->chunks[i].touched)
            least = victim->chunks[i].position + victim->chunks[i].size;
    for (const loss *entry = losses; known->footer_touched && entry < losses + loss_count; entry++)
        if (entry->kind == LCZ_LOSS_UNKNOWN && entry->offset >= base + least &&
            entry->offset <= base + known->size)
            return entry->offset - base;
    return known->size;
}

static void check_stream(const specimen *victim, size_t stream, bytes out, size_t base,
                         size_t size) {
    static const uint8_t zeros[CHUNK];
    const uint8_t *original = victim->original.data + victim->streams[stream].offset;
    CHECK_LE(base + size, out.size);
    for (size_t i = 0; i < victim->chunk_count; i++) {
        const known_chunk *chunk = &victim->chunks[i];
        if (chunk->stream != stream || chunk->position >= size)
            continue;
        bool lost = is_listed(base + chunk->position, chunk->size);
        CHECK(chunk->touched || !lost);
        CHECK_LE(chunk->position + chunk->size, size);
        CHECK_BYTES(out.data + base + chunk->position, lost ? zeros : original + chunk->position,
                    chunk->size);
    }
}

static void check_output(const specimen *victim, bytes out) {
    size_t base = 0;
    for (size_t stream = 0; stream < victim->stream_count; stream++) {
        size_t size = recovered_size(victim, stream, base);
        check_stream(victim, stream, out, base, size);
        base += size;
    }
    CHECK_EQ(out.size, base);
    for (const loss *entry = losses; entry < losses + loss_count; entry++)
        CHECK(entry->kind != LCZ_LOSS_DOUBTFUL && entry->offset + entry->size <= out.size);
}

static lcz_status repair_and_read(bytes file, bytes *out) {
    bytes repaired = {0};
    lcz_status status = through_files(repair_call, shared_context, file, &repaired);
    CHECK_OK(decode_seeking(shared_context, repaired, out));
    check_restores(shared_context, repaired, *out);
    free(repaired.data);
    return status;
}

void check_recovery(specimen *victim, route way) {
    bytes out = {0};
    lcz_status plain = decode_buffer(shared_context, victim->file, victim->original.size, &out);
    lcz_status status =
        way == FROM_FILE ? through_files(recover_call, shared_context, victim->file, &out)
        : way == BY_REPAIR
            ? repair_and_read(victim->file, &out)
            : through_pipes(recover_call, shared_context, victim->file, checked, checked % 2, &out);
    CHECK_EQ(status, plain ? LCZ_ERROR_CORRUPT : LCZ_OK);
    CHECK(status || loss_count == 0);
    check_output(victim, out);
    free(out.data);
    free(victim->file.data);
    checked++;
}

size_t recoveries_checked(void) {
    return checked;
}
