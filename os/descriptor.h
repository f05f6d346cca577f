/* File descriptors, as POSIX has them: a transfer may be short or fail with EINTR or EAGAIN.
 * Bytes are never translated, and paths are UTF-8 where the system knows of characters.
 * A failure, which is -1 or false, leaves its cause in errno. */
#ifndef LCZ_OS_DESCRIPTOR_H
#define LCZ_OS_DESCRIPTOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

enum { LCZ_OS_STDIN, LCZ_OS_STDOUT, LCZ_OS_STDERR };

typedef enum {
    LCZ_OS_TO_READ,
    LCZ_OS_TO_READ_AT_ONCE, /* a FIFO does not wait for its writer */
    LCZ_OS_TO_WRITE,
    LCZ_OS_TO_UPDATE,
} lcz_os_purpose;

/* Opens what exists. A program that this one starts does not inherit it. */
int lcz_os_open(const char *path, lcz_os_purpose purpose);
int lcz_os_duplicate(int fd);
bool lcz_os_close(int fd);

ptrdiff_t lcz_os_read(int fd, void *data, size_t size);
ptrdiff_t lcz_os_write(int fd, const void *data, size_t size);

/* Both leave the position alone, and any thread may call them. */
ptrdiff_t lcz_os_read_at(int fd, void *data, size_t size, uint64_t offset);
ptrdiff_t lcz_os_write_at(int fd, const void *data, size_t size, uint64_t offset);

/* Whether a regular file may be written with lcz_os_write_at, and in any order. */
bool lcz_os_takes_offsets(int fd);

/* `origin` is SEEK_SET, SEEK_CUR or SEEK_END. */
int64_t lcz_os_seek(int fd, int64_t offset, int origin);
bool lcz_os_resize(int fd, uint64_t size);

/* Returns once the bytes are on the disk. */
bool lcz_os_sync(int fd);

enum { LCZ_WAIT_FOREVER = -1 };

/* Both return 0, also on a condition that the next transfer will report, or else ETIMEDOUT or
 * another errno value. */
int lcz_os_wait_to_read(int fd, int timeout_ms);
int lcz_os_wait_to_write(int fd);

#endif
