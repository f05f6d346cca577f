/* Copies a member's data with its holes, and reads libarchive's results. */
#include "cli/archive/member.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

bool member_has_data(struct archive_entry *entry) {
    return archive_entry_filetype(entry) == AE_IFREG && !archive_entry_hardlink(entry);
}

bool header_is_good(struct archive *archive, int result) {
    return result == ARCHIVE_OK || (result == ARCHIVE_WARN && archive_errno(archive) == EILSEQ);
}

const char *archive_cause(struct archive *archive) {
    static char text[8 << 10];
    const char *cause = archive_error_string(archive);
    int error = archive_errno(archive);
    if (!cause)
        return errno == ENOMEM ? "out of memory" : "damaged or truncated";
    /* These two are libarchive's codes for a bad format and for misuse, not the system's. */
    if (error <= 0 || error == EILSEQ || error == EINVAL)
        return cause;
    snprintf(text, sizeof text, "%s: %s", cause, strerror(error));
    return text;
}

bool pass_hole(const data_sink *sink, uint64_t size) {
    static char zeros[1 << 20]; /* not const, which would put them in the program's file */
    if (sink->skip)
        return sink->skip(sink->user, size);
    for (size_t step = 0; size > 0; size -= step) {
        step = size < sizeof zeros ? (size_t)size : sizeof zeros;
        if (!sink->put(sink->user, zeros, step))
            return false;
    }
    return true;
}

static bool refuse(const char **cause, const char *text) {
    *cause = text;
    return false;
}

/* zisofs stores a block of zeros as nothing. libarchive gives one at the end of a file in full,
 * however short it is, or not at all. Blocks are multiples of this. */
enum { ZISOFS_BYTES = 32 << 10 };

static bool is_zisofs_block(struct archive *from, la_int64_t offset) {
    return (archive_format(from) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_ISO9660 &&
           offset > 0 && offset % ZISOFS_BYTES == 0;
}

static size_t without_zisofs_excess(struct archive *from, const char *data, size_t size,
                                    la_int64_t offset, la_int64_t end) {
    bool is_excess = offset < end && size > (uint64_t)(end - offset) &&
                     is_zisofs_block(from, offset + (la_int64_t)size) && data[0] == 0 &&
                     memcmp(data, data + 1, size - 1) == 0;
    return is_excess ? (size_t)(end - offset) : size;
}

bool copy_member_data(struct archive *from, struct archive_entry *entry, const data_sink *sink,
                      const char **cause) {
    enum { MOST_IDLE_READS = 1 << 20 }; /* damage can make libarchive give nothing for ever */
    static const char wrong_size[] = "its data does not match its size";
    bool has_size = archive_entry_size_is_set(entry);
    la_int64_t end = has_size ? archive_entry_size(entry) : INT64_MAX, done = 0;
    *cause = NULL;
    for (unsigned idle = 0; idle < MOST_IDLE_READS; idle++) {
        const void *data = NULL;
        size_t size = 0;
        la_int64_t offset = 0;
        int result = archive_read_data_block(from, &data, &size, &offset);
        if (result == ARCHIVE_EOF && (!has_size || done == end))
            return true;
        if (result == ARCHIVE_EOF && done < end &&
            (archive_entry_sparse_count(entry) > 0 || is_zisofs_block(from, done)))
            return pass_hole(sink, (uint64_t)(end - done));
        /* A wrong CRC is only a warning to libarchive. */
        if (result != ARCHIVE_OK)
            return refuse(cause, result == ARCHIVE_EOF ? wrong_size : archive_cause(from));
        if (size == 0)
            continue;
        size = without_zisofs_excess(from, data, size, offset, end);
        if (offset < done || offset > end || size > (uint64_t)(end - offset))
            break;
        if (!pass_hole(sink, (uint64_t)(offset - done)) || !sink->put(sink->user, data, size))
            return false;
        done = offset + (la_int64_t)size;
        idle = 0;
    }
    return refuse(cause, wrong_size);
}

static const unsigned types[] = {[LCZ_OS_REGULAR] = AE_IFREG,
                                 [LCZ_OS_FOLDER] = AE_IFDIR,
                                 [LCZ_OS_LINK] = AE_IFLNK,
                                 [LCZ_OS_PIPE] = AE_IFIFO,
                                 [LCZ_OS_SOCKET] = AE_IFSOCK,
                                 [LCZ_OS_BLOCK_DEVICE] = AE_IFBLK,
                                 [LCZ_OS_CHARACTER_DEVICE] = AE_IFCHR};

void member_take_status(struct archive_entry *entry, const lcz_os_status *status) {
    archive_entry_set_filetype(entry, types[status->kind]);
    archive_entry_set_perm(entry, (mode_t)status->mode);
    archive_entry_set_uid(entry, status->user);
    archive_entry_set_gid(entry, status->group);
    archive_entry_set_size(entry, (la_int64_t)status->size);
    archive_entry_set_dev(entry, (dev_t)status->volume);
    archive_entry_set_ino64(entry, (la_int64_t)status->number);
    archive_entry_set_nlink(entry, (unsigned)status->links);
    archive_entry_set_rdev(entry, (dev_t)status->device);
    archive_entry_set_mtime(entry, status->modified.tv_sec, status->modified.tv_nsec);
}

lcz_os_kind member_kind(struct archive_entry *entry) {
    for (size_t kind = 0; kind < sizeof types / sizeof *types; kind++)
        if (types[kind] == archive_entry_filetype(entry))
            return (lcz_os_kind)kind;
    return LCZ_OS_OTHER;
}
