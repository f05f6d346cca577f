/* Where the file system cannot tell of holes, the rest of the file counts as data. */
#include "cli/archive/file_reading.h"

#include "cli/messages.h"
#include "cli/transfer.h"
#include "os/holes.h"

#include <errno.h>

bool map_holes(const source *in, struct archive_entry *entry) {
    int64_t size = (int64_t)in->status.size;
    for (lcz_os_extent data = {0, 0}; in->status.may_have_holes && data.end < size;) {
        data = lcz_os_next_extent(in->fd, data.end, size);
        /* An extent that libarchive had no memory for would become a hole. */
        errno = 0;
        archive_entry_sparse_add_entry(entry, data.start, data.end - data.start);
        if (errno == ENOMEM)
            return fail(in->name, "out of memory");
    }
    return true;
}

static bool copy_extent(const source *in, la_int64_t offset, la_int64_t end,
                        const data_sink *sink) {
    static char block[256 << 10];
    for (size_t got = 0; offset < end; offset += (la_int64_t)got) {
        size_t wanted =
            end - offset < (la_int64_t)sizeof block ? (size_t)(end - offset) : sizeof block;
        if ((errno = read_all_at(in->fd, block, wanted, (uint64_t)offset, &got)))
            return fail_errno(in->name, "cannot read");
        if (got < wanted)
            return source_check_unchanged(in) && fail(in->name, "holds fewer bytes than its size");
        if (!sink->put(sink->user, block, got))
            return false;
    }
    return true;
}

bool copy_file_data(const source *in, struct archive_entry *entry, const data_sink *sink) {
    la_int64_t size = archive_entry_size(entry), done = 0;
    if (archive_entry_sparse_reset(entry) == 0)
        return copy_extent(in, 0, size, sink);
    for (la_int64_t start = 0, length = 0;
         archive_entry_sparse_next(entry, &start, &length) == ARCHIVE_OK; done = start + length)
        if (!pass_hole(sink, (uint64_t)(start - done)) ||
            !copy_extent(in, start, start + length, sink))
            return false;
    return pass_hole(sink, (uint64_t)(size - done));
}
