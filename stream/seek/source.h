/* Compressed bytes that any thread can read at any offset. */
#ifndef LCZ_STREAM_SEEK_SOURCE_H
#define LCZ_STREAM_SEEK_SOURCE_H

#include "stream/error.h"
#include "stream/seek/stock.h"

/* A callback if `read` is set, or else a descriptor if `fd` is not -1, or else memory. */
typedef struct {
    lcz_pread_fn read;
    void *user;
    int fd;
    const uint8_t *memory;
    uint64_t size;
    lcz_stock *stock; /* of a callback, whose reads may be requests; else NULL */
} lcz_source;

bool lcz_source_from_descriptor(lcz_source *source, int fd, lcz_error *error);

/* The caller closes the source's descriptor, unless this fails. */
bool lcz_source_from_path(lcz_source *source, const char *path, lcz_error *error);

/* The range lies within the source. */
bool lcz_source_read(const lcz_source *source, uint8_t *data, size_t size, uint64_t offset,
                     lcz_error *error);

/* Whether the range would take a request of its own. */
static inline bool lcz_source_lacks(const lcz_source *source, size_t size, uint64_t offset) {
    return source->stock && !lcz_stock_get(source->stock, NULL, size, offset);
}

/* Fetches a range for the reads within it that will follow, where that spares requests. Should it
 * fail, those reads are made one by one, and only the one at fault fails. */
void lcz_source_expect(const lcz_source *source, size_t size, uint64_t offset);

/* Like lcz_source_read, but it copies into `scratch` only where it must. NULL is a failure. */
const uint8_t *lcz_source_view(const lcz_source *source, lcz_buffer *scratch, size_t size,
                               uint64_t offset, lcz_error *error);

#endif
