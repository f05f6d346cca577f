/* File descriptors, with their short counts, interruptions and non-blocking modes. */
#ifndef LCZ_STREAM_DESCRIPTOR_H
#define LCZ_STREAM_DESCRIPTOR_H

#include "stream/error.h"

enum {
    LCZ_WAIT_FOREVER = -1,
    /* How long to wait for input while finished work may be waiting for this thread. */
    LCZ_GLANCE_MS = 1,
};

typedef struct {
    bool pipe;
    bool regular; /* a regular file, for which the rest is set */
    uint64_t position, size;
} lcz_descriptor_info;

lcz_descriptor_info lcz_descriptor_prepare(int fd);

/* Waits for POLLIN or POLLOUT. Returns 0, also on a condition that the next transfer will report,
 * or else ETIMEDOUT or poll's errno. */
int lcz_descriptor_wait(int fd, short event, int timeout_ms);

/* Both transfer all `size` bytes or fail. Any thread may call them. */
bool lcz_descriptor_pread(int fd, uint8_t *data, size_t size, uint64_t offset, lcz_error *error);
bool lcz_descriptor_pwrite(int fd, const uint8_t *data, size_t size, uint64_t offset,
                           lcz_error *error);

#endif
