/* Reads an input that can seek, and goes on past what its medium cannot deliver. */
#ifndef LCZ_STREAM_RECOVER_MEDIUM_H
#define LCZ_STREAM_RECOVER_MEDIUM_H

#include "stream/progress.h"

typedef struct {
    int fd;
    const lcz_progress *progress;
    lcz_error *error;
    uint64_t offset;        /* from where reading began */
    uint64_t careful_until; /* up to this offset it reads a block at a time */
    uint64_t unreadable_bytes;
    lcz_error first_failure;
} lcz_medium;

bool lcz_medium_can_seek(int fd);

/* An lcz_read_fn, whose `user` is the medium. It gives zeros for each block that cannot be read. */
int lcz_medium_read(void *user, void *data, size_t capacity, size_t *got);

/* Whether a failure to read `size` bytes concerns only them. If so, it is counted. */
bool lcz_medium_excuse(lcz_medium *medium, const lcz_error *failure, uint64_t size);

#endif
