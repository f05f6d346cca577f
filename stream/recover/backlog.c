/* A binary heap of waiting items. Those of a regular file are read again when their turn comes. */
#include "stream/recover/backlog.h"

#include <string.h>

enum { MOST_ITEMS = 1 << 19, MOST_COPIED_BYTES = 32 << 20 };

static lcz_item *items_of(const lcz_backlog *backlog) {
    return (lcz_item *)backlog->heap.data;
}

bool lcz_item_precedes(const lcz_item *a, const lcz_item *b) {
    if (a->position != b->position)
        return a->position < b->position;
    return a->is_chunk != b->is_chunk ? b->is_chunk : a->offset < b->offset;
}

bool lcz_backlog_add(lcz_backlog *backlog, lcz_item item) {
    lcz_window *window = backlog->window;
    if (!lcz_buffer_grow(&backlog->heap, (backlog->count + 1) * sizeof item))
        return lcz_fail_memory(window->error);
    if (!window->file.regular) {
        if (!(item.copy = lcz_new(item.size)))
            return lcz_fail_memory(window->error);
        memcpy(item.copy, lcz_window_at(window, item.offset), item.size);
        backlog->copied_bytes += item.size;
    }
    lcz_item *items = items_of(backlog);
    size_t at = backlog->count++;
    for (; at > 0 && lcz_item_precedes(&item, &items[(at - 1) / 2]); at = (at - 1) / 2)
        items[at] = items[(at - 1) / 2];
    items[at] = item;
    return true;
}

bool lcz_backlog_is_full(const lcz_backlog *backlog) {
    return backlog->count >= MOST_ITEMS || backlog->copied_bytes > MOST_COPIED_BYTES;
}

static void remove_first(lcz_backlog *backlog) {
    lcz_item *items = items_of(backlog);
    lcz_item last = items[--backlog->count];
    size_t at = 0;
    for (size_t child = 1; child < backlog->count; at = child, child = 2 * at + 1) {
        if (child + 1 < backlog->count && lcz_item_precedes(&items[child + 1], &items[child]))
            child++;
        if (!lcz_item_precedes(&items[child], &last))
            break;
        items[at] = items[child];
    }
    items[at] = last;
}

const uint8_t *lcz_backlog_take(lcz_backlog *backlog, lcz_item *item) {
    lcz_window *window = backlog->window;
    *item = items_of(backlog)[0];
    remove_first(backlog);
    if (item->copy) {
        lcz_buffer_free(&backlog->taken);
        backlog->taken = (lcz_buffer){item->copy, item->size};
        backlog->copied_bytes -= item->size;
        return item->copy;
    }
    lcz_error failure = {0};
    if ((lcz_buffer_reserve(&backlog->taken, item->size) || lcz_fail_memory(&failure)) &&
        lcz_descriptor_pread(window->medium.fd, backlog->taken.data, item->size,
                             window->file.position + item->offset, &failure))
        return backlog->taken.data;
    if (!lcz_medium_excuse(&window->medium, &failure, item->size))
        lcz_fail_with(window->error, &failure);
    return NULL;
}

void lcz_backlog_free(lcz_backlog *backlog) {
    for (size_t i = 0; i < backlog->count; i++)
        lcz_delete(items_of(backlog)[i].copy);
    lcz_buffer_free(&backlog->heap);
    lcz_buffer_free(&backlog->taken);
}
