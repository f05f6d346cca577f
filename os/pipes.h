/* Faster ways through a pipe, which only Linux has. */
#ifndef LCZ_OS_PIPES_H
#define LCZ_OS_PIPES_H

#include <stdbool.h>
#include <stddef.h>

/* A stream that is shorter gains nothing. */
enum { LCZ_WIDEN_AFTER_BYTES = 1 << 20 };

/* Gives the pipe a larger buffer, which saves context switches, if the user can spare it. Returns
 * whether that is so. */
bool lcz_pipe_widen(int fd);

/* Writes to a pipe by way of a private one. It starts as zeros, and opens at the first large write
 * after `wanted` is set. */
typedef struct {
    bool wanted, open;
    int ends[2];
    size_t held; /* bytes in the private pipe, which count as not yet written */
} lcz_relay;

/* Acts as lcz_os_write, signals included, but may give a short count without one. After a short
 * count or a failure, either go on with the bytes that remain or close the relay. */
ptrdiff_t lcz_relay_write(lcz_relay *relay, int fd, const void *data, size_t size);

/* Later writes are plain ones. */
void lcz_relay_close(lcz_relay *relay);

#endif
