/* The names in a folder. */
#ifndef LCZ_CLI_NAME_LIST_H
#define LCZ_CLI_NAME_LIST_H

#include <stdbool.h>
#include <stddef.h>

/* Zeroed, it is empty. */
typedef struct {
    char **names;
    size_t count, capacity;
} name_list;

/* An lcz_os_name_taker. False if memory runs out. */
bool name_list_add(void *list, const char *name);

/* By bytes, so that the order is the same in every locale. */
void name_list_sort(name_list *list);
void name_list_free(name_list *list);

#endif
