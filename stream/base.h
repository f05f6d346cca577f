/* The inside of a base: earlier data, of which any thread can read any range. */
#ifndef LCZ_STREAM_BASE_H
#define LCZ_STREAM_BASE_H

#include "stream/seek/source.h"

struct lcz_base {
    lcz_source source;
    bool owns_descriptor;
    lcz_seekable *seekable; /* over the source, if that is an lcz file */
    uint64_t size;
    _Atomic bool stands_alone; /* it is known to need no base of its own */
};

/* Fails if the base needs one of its own, which a read would show only at such a chunk. The first
 * call reads every chunk's header. */
bool lcz_base_check(lcz_base *base, lcz_error *error);

/* Gives a range that lies within the base, which it copies into `scratch` only where it must. NULL
 * is a failure. */
const uint8_t *lcz_base_view_range(const lcz_base *base, lcz_buffer *scratch, size_t size,
                                   uint64_t offset, lcz_error *error);

#endif
