/* A slot's own memory for a batch. */
#ifndef LCZ_STREAM_STAGING_H
#define LCZ_STREAM_STAGING_H

#include "codec/gpu.h"
#include "stream/buffer.h"

typedef enum {
    LCZ_STAGING_HEAP,
    LCZ_STAGING_PAGES, /* which cost nothing until they are touched or pinned */
    LCZ_STAGING_PINNED,
    LCZ_STAGING_UNPINNABLE,
} lcz_staging_kind;

/* A zeroed one is empty. */
typedef struct {
    lcz_buffer bytes;
    lcz_staging_kind kind;
} lcz_staging;

/* Gives an empty one `size` bytes, or returns NULL. */
uint8_t *lcz_staging_create(lcz_staging *staging, size_t size, bool for_gpu);

/* Pins it if `data` is its start, and keeps the first `used` bytes. After a refusal, copies are
 * slower but still right. */
void lcz_staging_pin(lcz_staging *staging, lcz_gpu *gpu, const uint8_t *data, size_t used);

void lcz_staging_free(lcz_staging *staging, lcz_gpu *gpu);

#endif
