/* Keeps the latest stretches that were fetched from a source. */
#include "stream/seek/stock.h"

#include <string.h>

#include "stream/amounts.h"

enum { MOST_STRETCH_BYTES = 8 << 20, SHORT_STRETCHES_BYTES = 128 << 10 };

void lcz_stock_init(lcz_stock *stock, uint64_t budget) {
    *stock = (lcz_stock){.longest = lcz_at_most(budget / 4, MOST_STRETCH_BYTES)};
    lcz_lock_init(&stock->lock);
}

void lcz_stock_destroy(lcz_stock *stock) {
    for (size_t i = 0; i < LCZ_STOCK_STRETCHES; i++)
        lcz_buffer_free(&stock->stretches[i].bytes);
    lcz_lock_destroy(&stock->lock);
}

/* Puts `stretch` first, in the place of the one at `from`. */
static void promote(lcz_stock *stock, size_t from, lcz_stretch stretch) {
    memmove(stock->stretches + 1, stock->stretches, from * sizeof stretch);
    stock->stretches[0] = stretch;
}

bool lcz_stock_get(lcz_stock *stock, uint8_t *data, size_t size, uint64_t offset) {
    bool found = false;
    lcz_lock_take(&stock->lock);
    for (size_t i = 0; i < LCZ_STOCK_STRETCHES && !found; i++) {
        lcz_stretch stretch = stock->stretches[i];
        found = stretch.bytes.data && offset >= stretch.offset &&
                offset + size <= stretch.offset + stretch.bytes.capacity;
        if (found)
            promote(stock, i, stretch);
        if (found && data)
            memcpy(data, stretch.bytes.data + (offset - stretch.offset), size);
    }
    lcz_lock_release(&stock->lock);
    return found;
}

void lcz_stock_put(lcz_stock *stock, lcz_buffer bytes, uint64_t offset) {
    lcz_lock_take(&stock->lock);
    lcz_buffer_free(&stock->stretches[LCZ_STOCK_STRETCHES - 1].bytes);
    promote(stock, LCZ_STOCK_STRETCHES - 1, (lcz_stretch){bytes, offset});
    size_t room = 2 * stock->longest + SHORT_STRETCHES_BYTES;
    for (size_t i = 0; i < LCZ_STOCK_STRETCHES; i++) {
        lcz_buffer *each = &stock->stretches[i].bytes;
        if (each->capacity > room)
            lcz_buffer_free(each);
        room -= each->capacity;
    }
    lcz_lock_release(&stock->lock);
}
