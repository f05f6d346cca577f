/* Bytes that stand outside any archive. A newline or a signature does no harm, but what is left of
 * a damaged archive must not be passed over. */
#ifndef LCZ_CLI_ARCHIVE_STRAY_H
#define LCZ_CLI_ARCHIVE_STRAY_H

#include "cli/archive/feed.h"

enum { TAR_BLOCK_BYTES = 512, TAR_END_BYTES = 2 * TAR_BLOCK_BYTES };

/* By its checksum. */
bool is_tar_header(const char *data, size_t size);

/* Whether the header that libarchive has just read from the feed is GNU tar's for the rest of a
 * file that began in another volume. libarchive gives that as a file of its own. */
bool is_continued_member(const feed *in, struct archive *archive);

/* Zeroed, it is empty. */
typedef struct {
    uint64_t size; /* from the first byte that is not zero */
    uint64_t last_zeros;
    uint64_t recent;
    unsigned formats; /* those whose signatures have passed */
} stray_bytes;

enum { STRAY_ISO = 1, STRAY_OTHER = 2 };

void stray_add(stray_bytes *stray, const char *data, size_t size);

/* Takes all up to the feed's end or failure. */
stray_bytes stray_rest(feed *in);

/* Whether `total` bytes that end with these, after what looked like a tar's end, end as a tar does.
 */
bool stray_ends_like_tar(const stray_bytes *stray, uint64_t total);

void stray_warn(const stray_bytes *stray, const char *input, const char *where);

#endif
