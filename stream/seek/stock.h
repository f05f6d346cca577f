/* Keeps the latest stretches that were fetched from a source whose every read may be a request, so
 * that one read of it serves many. Any thread may use it. */
#ifndef LCZ_STREAM_SEEK_STOCK_H
#define LCZ_STREAM_SEEK_STOCK_H

#include "os/threads.h"
#include "stream/buffer.h"

enum { LCZ_STOCK_STRETCHES = 8 };

typedef struct {
    lcz_buffer bytes; /* all of its capacity is filled */
    uint64_t offset;
} lcz_stretch;

typedef struct {
    size_t longest; /* of a stretch. It keeps two such, and some short ones */
    lcz_lock lock;
    lcz_stretch stretches[LCZ_STOCK_STRETCHES]; /* in the order of their last use, latest first */
} lcz_stock;

/* `budget` is that of the reader's cache. */
void lcz_stock_init(lcz_stock *stock, uint64_t budget);
void lcz_stock_destroy(lcz_stock *stock);

/* Returns whether one stretch holds the range, and if so copies it, unless `data` is NULL. */
bool lcz_stock_get(lcz_stock *stock, uint8_t *data, size_t size, uint64_t offset);

/* Takes over the buffer. */
void lcz_stock_put(lcz_stock *stock, lcz_buffer bytes, uint64_t offset);

#endif
