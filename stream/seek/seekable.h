/* The inside of a seekable reader. */
#ifndef LCZ_STREAM_SEEK_SEEKABLE_H
#define LCZ_STREAM_SEEK_SEEKABLE_H

#include "os/threads.h"
#include "stream/params.h"
#include "stream/seek/cache.h"

struct lcz_seekable {
    lcz_source source;
    bool owns_descriptor;
    lcz_stock stock;
    lcz_directory directory;
    lcz_locator locator;
    lcz_cache cache;

    /* The latest run of reads that each began where the one before ended, and how far chunks were
     * requested ahead of it. Threads may mix these up: that only costs speed. */
    _Atomic uint64_t run_start, run_end, requested_until;

    _Atomic int process; /* the one that has read ahead, or 0 */
    lcz_lock error_lock;
    lcz_error error;
};

/* NULL is a failure. */
lcz_seekable *lcz_seekable_create(lcz_source source, const lcz_params *params, lcz_error *error);

/* lcz_seekable_pread for a range within the data. It returns how many bytes are good. */
size_t lcz_seekable_read(lcz_seekable *seekable, uint8_t *data, size_t size, uint64_t offset,
                         lcz_error *error);

void lcz_seekable_recover_from_fork(lcz_seekable *seekable);

/* Keeps a call's failure, if any, for lcz_seekable_message, and returns its status. */
lcz_status lcz_seekable_leave(lcz_seekable *seekable, const lcz_error *error);

/* Every call that reads starts here. Returns whether the call may go on. */
static inline bool lcz_seekable_enter(lcz_seekable *seekable, bool arguments_are_valid) {
    if (!seekable)
        return false;
    lcz_seekable_recover_from_fork(seekable);
    if (!arguments_are_valid)
        lcz_seekable_leave(
            seekable, &(lcz_error){LCZ_ERROR_ARGUMENT, 0, "an argument is null or out of range"});
    return arguments_are_valid;
}

#endif
