/* The inside of a base: earlier data, of which any thread can read any range. */
#ifndef LCZ_STREAM_BASE_H
#define LCZ_STREAM_BASE_H

#include "stream/seek/source.h"

struct lcz_base {
    lcz_source source;
    bool owns_descriptor;
    lcz_seekable *seekable; /* over the source, if that is an lcz file */
    uint64_t size;
};

/* Gives a range that lies within the base, which it copies into `scratch` only where it must. NULL
 * is a failure. */
const uint8_t *lcz_base_view_range(const lcz_base *base, lcz_buffer *scratch, size_t size,
                                   uint64_t offset, lcz_error *error);

#endif
