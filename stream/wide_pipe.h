/* A larger buffer in a pipe saves context switches. But Linux charges it to the user, and once the
 * quota is spent (64 MiB by default) each new pipe of any of the user's programs is a tiny one. */
#ifndef LCZ_STREAM_WIDE_PIPE_H
#define LCZ_STREAM_WIDE_PIPE_H

#include <stdbool.h>

/* A stream that is shorter gains nothing. */
enum { LCZ_WIDEN_AFTER_BYTES = 1 << 20 };

/* Widens the pipe only if much of the quota stays free, and returns whether that is so. */
bool lcz_pipe_widen(int fd);

#endif
