/* Members go over in runs, so that the chunks that they share stay whole. What lies between runs,
 * the end markers and their padding, is dropped. Unlisted members stay unlisted. */
#include "stream/archive/carry.h"

#include <stdlib.h>
#include <string.h>

#include "stream/amounts.h"
#include "stream/archive/failure.h"

typedef struct {
    struct archive *archive;
    const lcz_context *context;
    lcz_writer *writer;
    lcz_piece_writer *piece;
    lcz_seekable *old;
    uint64_t start, end; /* the run that is yet to be written */
    uint64_t next_record;
    uint8_t bytes[LCZ_RECORD_MAX_SIZE];
} carrier;

static bool check(const carrier *job, lcz_status status, const char *cause) {
    if (status)
        lcz_archive_fail(job->archive, status, cause);
    return !status;
}

static bool check_writer(const carrier *job, lcz_status status) {
    return check(job, status, lcz_message(job->context));
}

static bool check_old(const carrier *job, lcz_status status) {
    char cause[256];
    return check(job, status, lcz_seekable_message(job->old, cause, sizeof cause));
}

static bool write_up_to(carrier *job, uint64_t offset) {
    uint64_t start = job->start;
    job->start = offset > start ? offset : start;
    return check_writer(job, lcz_writer_copy(job->writer, job->old, start, job->start - start));
}

/* A loss of unknown size between two runs has harmed no member that is here. */
static bool carry_record(carrier *job, const lcz_record_info *info) {
    static const uint8_t no_zeros[8];
    if (info->kind == LCZ_RECORD_KIND_LOSS)
        return (info->offset <= job->start && memcmp(job->bytes, no_zeros, sizeof no_zeros) == 0) ||
               check(job, LCZ_ERROR_CORRUPT, "it lost data before it was repaired");
    return info->kind == LCZ_RECORD_KIND_MEMBERS ||
           (write_up_to(job, info->offset) &&
            check_writer(job, lcz_writer_record(job->writer, info->kind, job->bytes, info->size)));
}

/* Writes the run, with the records that stand before the offset `records_end`. */
static bool write_run(carrier *job, uint64_t records_end) {
    for (; job->next_record < lcz_seekable_record_count(job->old); job->next_record++) {
        lcz_record_info info = {.struct_size = sizeof info};
        if (!check_old(job, lcz_seekable_read_record(job->old, job->next_record, &info, NULL, 0)))
            return false;
        if (info.offset >= records_end)
            break;
        if (!check_old(job, lcz_seekable_read_record(job->old, job->next_record, &info, job->bytes,
                                                     sizeof job->bytes)) ||
            !carry_record(job, &info))
            return false;
    }
    return write_up_to(job, job->end);
}

static bool add_to_run(carrier *job, uint64_t offset, uint64_t size) {
    if (offset != job->end) {
        if (!write_run(job, job->end))
            return false;
        job->start = offset;
    }
    job->end = offset + size;
    return true;
}

static bool end_piece(carrier *job) {
    return write_run(job, job->end) && check_writer(job, lcz_piece_write(job->piece, job->writer));
}

static bool carry_listed(carrier *job, const lcz_member *member) {
    size_t size = strlen(member->name);
    return (lcz_piece_add(job->piece, member->name, size, member->size) ||
            (end_piece(job) && lcz_piece_add(job->piece, member->name, size, member->size))) &&
           add_to_run(job, member->offset, member->size);
}

static bool skip_zeros(carrier *job, uint64_t *offset, uint64_t end) {
    for (size_t got = 0, zeros = 0; zeros == got && *offset < end; *offset += zeros) {
        size_t wanted = lcz_at_most(end - *offset, LCZ_TAR_BLOCK);
        if (!check_old(job, lcz_seekable_pread(job->old, job->bytes, wanted, *offset, &got)))
            return false;
        for (zeros = 0; zeros < got && job->bytes[zeros] == 0;)
            zeros++;
    }
    return true;
}

/* Finds how many bytes from `offset` on are members, up to the next end marker. */
static bool measure_members(const carrier *job, uint64_t offset, uint64_t end, uint64_t *size) {
    struct archive *tar = archive_read_new();
    struct archive_entry *entry = NULL;
    int result = tar ? archive_read_support_format_tar(tar) : ARCHIVE_FATAL;
    if (result == ARCHIVE_OK)
        result = lcz_archive_read_open_range(tar, job->old, offset, end - offset);
    while (result == ARCHIVE_OK || result == ARCHIVE_WARN)
        result = archive_read_next_header(tar, &entry);
    *size = result == ARCHIVE_EOF ? (uint64_t)archive_read_header_position(tar) : 0;
    bool lacked_memory = !tar || archive_errno(tar) == ENOMEM;
    archive_read_free(tar);
    if (*size > 0)
        return true;
    char cause[256];
    if (*lcz_seekable_message(job->old, cause, sizeof cause))
        return check(job, LCZ_ERROR_CORRUPT, cause);
    return lacked_memory ? check(job, LCZ_ERROR_MEMORY, "")
                         : check(job, LCZ_ERROR_CORRUPT, "it does not hold a whole tar archive");
}

static bool carry_unlisted(carrier *job, uint64_t offset, uint64_t end) {
    for (uint64_t size = 0; skip_zeros(job, &offset, end); offset += size) {
        if (offset == end)
            return true;
        if (!measure_members(job, offset, end, &size) || !end_piece(job) ||
            !add_to_run(job, offset, size))
            break;
    }
    return false;
}

static bool carry_all(carrier *job, lcz_members *members) {
    for (lcz_member next = {.struct_size = sizeof next};;) {
        lcz_status status = lcz_members_next(members, &next);
        if (!check(job, status, lcz_members_message(members)))
            return false;
        if (next.size == 0)
            return add_to_run(job, next.offset, 0) && write_run(job, UINT64_MAX);
        if (!(next.name ? carry_listed(job, &next)
                        : carry_unlisted(job, next.offset, next.offset + next.size)))
            return false;
    }
}

bool lcz_carry_members(struct archive *archive, const lcz_context *context, lcz_writer *writer,
                       lcz_piece_writer *piece, lcz_seekable *old) {
    carrier *job = calloc(1, sizeof *job);
    lcz_members *members = NULL;
    bool good = job && lcz_members_open(old, &members) == LCZ_OK;
    if (good) {
        job->archive = archive;
        job->context = context;
        job->writer = writer;
        job->piece = piece;
        job->old = old;
        good = carry_all(job, members);
    } else {
        lcz_archive_fail(archive, LCZ_ERROR_MEMORY, "");
    }
    lcz_members_close(members);
    free(job);
    return good;
}
