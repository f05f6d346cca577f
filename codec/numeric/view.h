/* Where the elements of one field lie in a chunk. */
#ifndef LCZ_CODEC_NUMERIC_VIEW_H
#define LCZ_CODEC_NUMERIC_VIEW_H

#include "format/portable.h"

typedef struct {
    uint8_t *first; /* an encoder only reads through it */
    uint32_t count;
    uint32_t step; /* in bytes */
    bool big_endian;
} lcz_view;

#endif
