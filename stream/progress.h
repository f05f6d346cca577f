/* The caller's progress handler, which is also its way to cancel. */
#ifndef LCZ_STREAM_PROGRESS_H
#define LCZ_STREAM_PROGRESS_H

#include "stream/error.h"

typedef struct {
    lcz_progress_fn handler;
    void *user;
    const lcz_context *context;
} lcz_progress;

/* Returns whether to go on. */
static inline bool lcz_progress_report(const lcz_progress *progress, lcz_error *error) {
    if (progress->handler && progress->handler(progress->user, progress->context))
        return lcz_fail(error, LCZ_ERROR_CANCELLED, "cancelled");
    return true;
}

#endif
