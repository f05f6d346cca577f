/* A thread that reads a pipe into a ring of bytes while the calling thread is busy writing. The
 * writing stays where it is, since it must raise SIGPIPE there and let signals interrupt it. */
#ifndef LCZ_STREAM_READ_AHEAD_H
#define LCZ_STREAM_READ_AHEAD_H

#include "format/portable.h"
#include "os/descriptor.h"

typedef struct lcz_read_ahead lcz_read_ahead;

/* NULL when memory, descriptors or threads have run out, or the system has no bells. */
lcz_read_ahead *lcz_read_ahead_start(int fd);

/* Drops what was not taken. Accepts NULL. */
void lcz_read_ahead_stop(lcz_read_ahead *ahead);

/* Acts as lcz_os_read on the pipe, were that non-blocking. */
ptrdiff_t lcz_read_ahead_take(lcz_read_ahead *ahead, uint8_t *data, size_t capacity);

/* After EAGAIN, wait until this can be read. */
int lcz_read_ahead_descriptor(const lcz_read_ahead *ahead);

#endif
