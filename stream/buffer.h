/* Heap memory. All of stream/ allocates here. */
#ifndef LCZ_STREAM_BUFFER_H
#define LCZ_STREAM_BUFFER_H

#include "format/portable.h"

/* A zeroed buffer is empty and ready for use. */
typedef struct {
    uint8_t *data;
    size_t capacity;
} lcz_buffer;

/* Makes room for `size` bytes and keeps the contents. It at least doubles, to stay linear. */
bool lcz_buffer_grow(lcz_buffer *buffer, size_t size);

/* Makes room for `size` bytes and may drop the contents. */
bool lcz_buffer_reserve(lcz_buffer *buffer, size_t size);

void lcz_buffer_free(lcz_buffer *buffer);

/* Zeroed memory for one object, or NULL. */
void *lcz_new(size_t size);
void lcz_delete(void *object);

#endif
