/* Tells from a file's original bytes, as they pass, whether it holds a tar. */
#ifndef LCZ_STREAM_RECOVER_TAR_WATCH_H
#define LCZ_STREAM_RECOVER_TAR_WATCH_H

#include <stddef.h>
#include <stdint.h>

enum { LCZ_TAR_WATCH_BLOCK = 512 };

typedef enum {
    LCZ_SEEN_NOTHING, /* but zeros, which a tar's reader passes over */
    LCZ_SEEN_OTHER,   /* data, with no tar header so far */
    LCZ_SEEN_TAR,
} lcz_seen;

/* Zeroed, it is at the start. */
typedef struct {
    lcz_seen seen;
    uint8_t block[LCZ_TAR_WATCH_BLOCK]; /* a header may lie in two chunks */
} lcz_tar_watch;

/* `position` counts from the start of the stream. */
void lcz_tar_watch_add(lcz_tar_watch *watch, const uint8_t *raw, size_t size, uint64_t position);

#endif
