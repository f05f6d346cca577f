/* File descriptors, with their short counts and interruptions. */
#ifndef LCZ_STREAM_DESCRIPTOR_H
#define LCZ_STREAM_DESCRIPTOR_H

#include "os/descriptor.h"
#include "stream/error.h"

/* How long to wait for input while finished work may be waiting for this thread. */
enum { LCZ_GLANCE_MS = 1 };

typedef struct {
    bool pipe;
    bool regular; /* a regular file, for which the rest is set */
    uint64_t position, size;
} lcz_descriptor_info;

lcz_descriptor_info lcz_descriptor_prepare(int fd);

/* Both transfer all `size` bytes or fail. Any thread may call them. */
bool lcz_descriptor_pread(int fd, uint8_t *data, size_t size, uint64_t offset, lcz_error *error);
bool lcz_descriptor_pwrite(int fd, const uint8_t *data, size_t size, uint64_t offset,
                           lcz_error *error);

#endif
