/* libarchive's write callbacks. They follow the tar as it passes, to cut chunks at large members
 * and to add the member table. */
#include <lcz/archive.h>
#include <stdlib.h>
#include <string.h>

#include "stream/amounts.h"
#include "stream/archive/carry.h"
#include "stream/archive/failure.h"
#include "stream/archive/tar_header.h"

/* Below this, what a member gains from its neighbours' chunk outweighs what it costs to decode
 * them along with it. */
enum { LARGE_MEMBER_BYTES = 256 << 10 };

typedef struct {
    const lcz_context *context;
    lcz_writer *writer;
    char *headers; /* held back, as a cut or a piece of the table may have to go before them */
    size_t held, capacity;
    uint64_t body_left;
    bool is_large;
    lcz_piece_writer piece;
} tar_output;

/* A piece lists the bytes just before it. So it also ends before a member whose name no entry can
 * hold, and that member stays unlisted. */
static lcz_status list_member(tar_output *tar, const lcz_tar_member *member) {
    uint64_t extent = tar->held + member->body_size;
    bool has_entry = member->is_end || member->name_size > 0;
    if (has_entry && lcz_piece_add(&tar->piece, member->name, member->name_size, extent))
        return LCZ_OK;
    lcz_status status = lcz_piece_write(&tar->piece, tar->writer);
    if (has_entry)
        (void)lcz_piece_add(&tar->piece, member->name, member->name_size, extent);
    return status;
}

static lcz_status cut_if_large(const tar_output *tar) {
    return tar->is_large ? lcz_writer_cut(tar->writer) : LCZ_OK;
}

/* A large member's headers get a chunk apart, so that their text spoils no chunk of numbers. */
static lcz_status begin_member(tar_output *tar) {
    lcz_tar_member member;
    lcz_tar_headers_read(tar->headers, tar->held, &member);
    tar->body_left = member.body_size;
    tar->is_large = member.body_size >= LARGE_MEMBER_BYTES;
    lcz_status status = list_member(tar, &member);
    if (!status)
        status = cut_if_large(tar);
    if (!status)
        status = lcz_writer_write(tar->writer, tar->headers, tar->held);
    tar->held = 0;
    return status ? status : cut_if_large(tar);
}

/* Both take as many of the *size bytes as belong to their part, and set *size to that. */
static lcz_status take_headers(tar_output *tar, const void *data, size_t *size) {
    size_t wanted = lcz_tar_headers_size(tar->headers, tar->held);
    if (wanted > tar->capacity) {
        char *larger = realloc(tar->headers, wanted);
        if (!larger)
            return LCZ_ERROR_MEMORY;
        tar->headers = larger;
        tar->capacity = wanted;
    }
    *size = lcz_at_most(wanted - tar->held, *size);
    memcpy(tar->headers + tar->held, data, *size);
    tar->held += *size;
    return tar->held == lcz_tar_headers_size(tar->headers, tar->held) ? begin_member(tar) : LCZ_OK;
}

static lcz_status take_body(tar_output *tar, const void *data, size_t *size) {
    *size = lcz_at_most(tar->body_left, *size);
    tar->body_left -= *size;
    lcz_status status = lcz_writer_write(tar->writer, data, *size);
    return status || tar->body_left > 0 ? status : cut_if_large(tar);
}

/* libarchive calls again with what is left. */
static la_ssize_t on_write(struct archive *archive, void *user, const void *data, size_t size) {
    tar_output *tar = user;
    int callers_errno = errno; /* which may be the only trace of a failure within libarchive */
    lcz_status status = (tar->body_left > 0 ? take_body : take_headers)(tar, data, &size);
    errno = callers_errno;
    return status ? lcz_archive_fail(archive, status, lcz_message(tar->context)) : (la_ssize_t)size;
}

/* libarchive may ignore this result, but the writer keeps it for lcz_writer_finish. */
static int on_close(struct archive *archive, void *user) {
    tar_output *tar = user;
    lcz_status status = tar->body_left == 0 ? lcz_piece_write(&tar->piece, tar->writer) : LCZ_OK;
    return status ? lcz_archive_fail(archive, status, lcz_message(tar->context)) : ARCHIVE_OK;
}

static int on_free(struct archive *archive, void *user) {
    (void)archive;
    tar_output *tar = user;
    free(tar->headers);
    free(tar);
    return ARCHIVE_OK;
}

static bool writes_plain_tar(struct archive *archive) {
    int format = archive_format(archive);
    return archive_filter_count(archive) == 0 &&
           (format == ARCHIVE_FORMAT_TAR_PAX_INTERCHANGE ||
            format == ARCHIVE_FORMAT_TAR_PAX_RESTRICTED || format == ARCHIVE_FORMAT_TAR_USTAR ||
            format == ARCHIVE_FORMAT_RAW);
}

static int open_output(struct archive *archive, const lcz_context *context, lcz_writer *writer,
                       lcz_seekable *old) {
    if (!archive || !writer)
        return lcz_archive_fail(archive, LCZ_ERROR_ARGUMENT, "");
    if (archive_write_set_bytes_per_block(archive, 0) != ARCHIVE_OK ||
        (archive_format(archive) == 0 && archive_write_set_format_pax(archive) != ARCHIVE_OK))
        return ARCHIVE_FATAL;
    if (!writes_plain_tar(archive))
        return lcz_archive_fail(archive, LCZ_ERROR_ARGUMENT,
                                "lcz takes the formats pax and ustar, with no filter");
    tar_output *tar = calloc(1, sizeof *tar);
    if (!tar)
        return lcz_archive_fail(archive, LCZ_ERROR_MEMORY, "");
    tar->context = context;
    tar->writer = writer;
    if (old && !lcz_carry_members(archive, context, writer, &tar->piece, old)) {
        free(tar);
        return ARCHIVE_FATAL;
    }
    return archive_write_open2(archive, tar, NULL, on_write, on_close, on_free);
}

int lcz_archive_write_open(struct archive *archive, const lcz_context *context,
                           lcz_writer *writer) {
    return open_output(archive, context, writer, NULL);
}

int lcz_archive_write_open_append(struct archive *archive, const lcz_context *context,
                                  lcz_writer *writer, lcz_seekable *old) {
    return old ? open_output(archive, context, writer, old)
               : lcz_archive_fail(archive, LCZ_ERROR_ARGUMENT, "");
}
