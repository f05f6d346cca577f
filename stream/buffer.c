/* Heap memory. All of stream/ allocates here. */
#include "stream/buffer.h"

#include <stdlib.h>

bool lcz_buffer_grow(lcz_buffer *buffer, size_t size) {
    if (size <= buffer->capacity)
        return true;
    if (size < 2 * buffer->capacity)
        size = 2 * buffer->capacity;
    uint8_t *data = realloc(buffer->data, size);
    if (!data)
        return false;
    *buffer = (lcz_buffer){data, size};
    return true;
}

bool lcz_buffer_reserve(lcz_buffer *buffer, size_t size) {
    if (size > buffer->capacity)
        lcz_buffer_free(buffer);
    return lcz_buffer_grow(buffer, size);
}

void lcz_buffer_free(lcz_buffer *buffer) {
    free(buffer->data);
    *buffer = (lcz_buffer){NULL, 0};
}

void *lcz_new(size_t size) {
    return calloc(1, size);
}

void lcz_delete(void *object) {
    free(object);
}
