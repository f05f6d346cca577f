/* Arrays that grow. */
#ifndef LCZ_CLI_ROOM_H
#define LCZ_CLI_ROOM_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* `array` is the address of a pointer to *capacity items. Makes that at least `count`, or returns
 * false, with errno set, and leaves both as they were. */
static inline bool make_room(void *array, size_t *capacity, size_t count, size_t item_size) {
    if (count <= *capacity)
        return true;
    void *items = NULL;
    memcpy(&items, array, sizeof items);
    size_t larger = count + count / 2 + 8;
    if (!(items = realloc(items, larger > SIZE_MAX / item_size ? SIZE_MAX : larger * item_size)))
        return false;
    memcpy(array, &items, sizeof items);
    *capacity = larger;
    return true;
}

#endif
