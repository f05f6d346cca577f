/* lcz streams as libarchive's `struct archive`, and the table that finds a member without a scan.
 *
 * These functions are in a library of their own, so that other users of lcz do not load libarchive:
 * link with `pkg-config --libs lcz-archive` or the CMake target lcz::archive. */
#ifndef LCZ_ARCHIVE_H
#define LCZ_ARCHIVE_H

#include <lcz/lcz.h>

#ifdef __cplusplus
extern "C" {
#endif

struct archive;

/* ---- Opening ---- */

/* Each takes the place of libarchive's own open call, and like it returns an ARCHIVE_ code and
 * leaves the cause in archive_error_string. The lcz handles are borrowed: close them after freeing
 * the archive. libarchive may put words of its own over a failure of lcz; lcz_seekable_message and
 * lcz_message keep the first cause. */

/* Reads the original bytes, in any format that `archive` supports. It seeks and skips, so that
 * only the chunks that libarchive looks at are decoded. Many archives may share one `seekable`. */
LCZ_API int lcz_archive_read_open(struct archive *archive, lcz_seekable *seekable);

/* The same for a part of the original bytes, such as an lcz_member. It is cut at their end. */
LCZ_API int lcz_archive_read_open_range(struct archive *archive, lcz_seekable *seekable,
                                        uint64_t offset, uint64_t size);

/* Reads from the front, as a pipe must. `context` is the one that `reader` was opened with. */
LCZ_API int lcz_archive_read_open_stream(struct archive *archive, const lcz_context *context,
                                         lcz_reader *reader);

/* Writes a tar with a member table, in which large members have chunks of their own. The format is
 * pax, unless `archive` was set to restricted pax or ustar, or to raw for a tar that other handles
 * write in those formats. Other formats and filters are refused.
 * `context` is the one that `writer` was opened with. After archive_write_close, call
 * lcz_writer_finish: only its status tells that all was written. */
LCZ_API int lcz_archive_write_open(struct archive *archive, const lcz_context *context,
                                   lcz_writer *writer);

/* The same, but the tar starts with all members of `old`, which must be another file than the
 * output. They come as by lcz_writer_copy, with `old`'s other records, and without its end markers.
 */
LCZ_API int lcz_archive_write_open_append(struct archive *archive, const lcz_context *context,
                                          lcz_writer *writer, lcz_seekable *old);

/* ---- The member table ---- */

/* Walks the table in the archive's order, in constant memory, and decodes no chunk. It borrows
 * `seekable`, and serves one thread at a time. */
typedef struct lcz_members lcz_members;

/* Set struct_size to the size of the struct before the call, so that it can grow. */
typedef struct {
    size_t struct_size;
    const char *name; /* the bytes in the tar, valid until the next call; or NULL, see below */
    uint64_t offset;  /* of its first header in the original bytes */
    uint64_t size;    /* of its headers, data and padding; 0 after the last member */
} lcz_member;

LCZ_API lcz_status lcz_members_open(lcz_seekable *seekable, lcz_members **members);

/* A NULL name marks a range that the table does not list, and that may hold any number of members:
 * read its headers. A file without a table is one such range. After a failure the walk may go on,
 * and the members of a damaged piece of the table then come as such a range. */
LCZ_API lcz_status lcz_members_next(lcz_members *members, lcz_member *member);

/* The cause and place of the last call's failure, or "". */
LCZ_API const char *lcz_members_message(const lcz_members *members);

LCZ_API void lcz_members_close(lcz_members *members);

#ifdef __cplusplus
}
#endif

#endif
