/* Writes a member's bytes to a descriptor. */
#ifndef LCZ_CLI_ARCHIVE_FILE_DATA_H
#define LCZ_CLI_ARCHIVE_FILE_DATA_H

#include "cli/archive/walk.h"

typedef struct {
    int fd;
    const char *name;
    bool sparse; /* only for a new regular file: zeros become holes */
    uint64_t position;
} file_data;

/* Appends the member. Says why on false. */
bool write_member(file_data *file, const tar_member *member);

#endif
