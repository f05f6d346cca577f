/* A growing array of copies. */
#include "cli/name_list.h"

#include "cli/room.h"

bool name_list_add(void *list, const char *name) {
    name_list *to = list;
    if (!make_room(&to->names, &to->capacity, to->count + 1, sizeof *to->names) ||
        !(to->names[to->count] = strdup(name)))
        return false;
    to->count++;
    return true;
}

static int by_name(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

void name_list_sort(name_list *list) {
    if (list->count > 0)
        qsort(list->names, list->count, sizeof *list->names, by_name);
}

void name_list_free(name_list *list) {
    for (size_t i = 0; i < list->count; i++)
        free(list->names[i]);
    free(list->names);
}
