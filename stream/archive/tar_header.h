/* Finds a member's name and extent in the headers that libarchive's pax and ustar writers make.
 * libarchive has no hook for this: its client sees only bytes. */
#ifndef LCZ_STREAM_ARCHIVE_TAR_HEADER_H
#define LCZ_STREAM_ARCHIVE_TAR_HEADER_H

#include "stream/archive/piece.h"

typedef struct {
    bool is_end;      /* a block of the end-of-archive marker, with an empty name */
    const char *name; /* within the headers or `joined`, with no zero byte to end it */
    size_t name_size;
    uint64_t body_size; /* the data and padding that follow the headers */
    char joined[256];
} lcz_tar_member;

/* The size of all of a member's headers, as far as their first `size` bytes tell. */
size_t lcz_tar_headers_size(const char *headers, size_t size);

void lcz_tar_headers_read(const char *headers, size_t size, lcz_tar_member *member);

#endif
