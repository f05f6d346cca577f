/* A set of files, known by device and inode. */
#ifndef LCZ_CLI_ARCHIVE_FILE_SET_H
#define LCZ_CLI_ARCHIVE_FILE_SET_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/stat.h>

typedef struct file_key file_key;

/* Zeroed, it is empty. */
typedef struct {
    file_key *slots;
    size_t capacity, count;
} file_set;

/* False if memory runs out. */
bool file_set_add(file_set *set, const struct stat *file);
bool file_set_has(const file_set *set, const struct stat *file);
void file_set_free(file_set *set);

#endif
