/* Blocks of a RAR, found around the place that libarchive has reached. It checks no file that is
 * stored uncompressed, and takes a cut header for the end. */
#ifndef LCZ_CLI_ARCHIVE_RAR_BLOCKS_H
#define LCZ_CLI_ARCHIVE_RAR_BLOCKS_H

#include "cli/archive/feed.h"

typedef struct {
    bool has_crc; /* RAR 5 may have a BLAKE2 hash instead */
    bool is_stored;
    uint32_t crc;
} rar_file;

/* Reads the last file header that ends at or before `offset`. */
bool rar_find_file(const feed *bytes, uint64_t offset, bool is_version_5, rar_file *file);

typedef enum {
    RAR_ENDS,
    RAR_STOPS,  /* between two blocks, which is how one of before RAR 3 ends */
    RAR_IS_CUT, /* or goes on in another volume */
} rar_ending;

rar_ending rar_find_end(feed *bytes, bool is_version_5);

#endif
