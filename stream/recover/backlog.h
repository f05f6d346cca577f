/* Chunks and records that wait for those before them, within bounded memory. */
#ifndef LCZ_STREAM_RECOVER_BACKLOG_H
#define LCZ_STREAM_RECOVER_BACKLOG_H

#include "stream/recover/window.h"

/* A chunk or a skippable record of the current stream. */
typedef struct {
    uint64_t position; /* in the stream's original bytes */
    uint64_t offset;   /* in the input */
    uint8_t *copy;     /* the backlog's, of an input that cannot be read again */
    uint32_t size;
    bool is_chunk;
    bool is_pinned; /* a record whose position is not in doubt */
} lcz_item;

typedef struct {
    lcz_window *window;
    lcz_buffer heap;
    size_t count;
    size_t copied_bytes;
    lcz_buffer taken; /* the bytes of the item that was taken last */
} lcz_backlog;

/* The order of output. */
bool lcz_item_precedes(const lcz_item *a, const lcz_item *b);

/* The item is in the window. Fails with the window's error. */
bool lcz_backlog_add(lcz_backlog *backlog, lcz_item item);

bool lcz_backlog_is_full(const lcz_backlog *backlog);

/* NULL if it is empty. */
static inline const lcz_item *lcz_backlog_first(const lcz_backlog *backlog) {
    return backlog->count ? (const lcz_item *)backlog->heap.data : NULL;
}

/* Takes the first item out, and returns its bytes, which last until the next call. NULL is a
 * failure if the window's error is set, and else an item that the medium has lost since. */
const uint8_t *lcz_backlog_take(lcz_backlog *backlog, lcz_item *item);

void lcz_backlog_free(lcz_backlog *backlog);

#endif
