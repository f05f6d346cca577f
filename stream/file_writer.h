/* Writes pieces of one regular file from many threads. */
#ifndef LCZ_STREAM_FILE_WRITER_H
#define LCZ_STREAM_FILE_WRITER_H

#include "os/page_cache.h"
#include "os/threads.h"
#include "stream/error.h"

enum {
    /* With this many threads at pwrite, the next ones try a mapping. */
    LCZ_FILE_BACKLOG = 2,
    /* Beyond about this many, threads only contend for the page cache's locks. */
    LCZ_FILE_WINDOWS = 12,
};

typedef struct {
    _Atomic bool taken;
    lcz_os_window mapping;
} lcz_file_window;

typedef struct {
    int fd;
    _Atomic unsigned backlog;
    _Atomic bool may_map;
    _Atomic uint64_t reserved; /* the size that the file was given ahead of its bytes, or 0 */
    lcz_lock turn;             /* at pwrite */
    uint64_t written_end;
    lcz_file_window windows[LCZ_FILE_WINDOWS];
} lcz_file_writer;

/* `writer` is zeroed. If it `may_reserve` and has done so, the caller must cut the file to size
 * after closing it. */
void lcz_file_writer_open(lcz_file_writer *writer, int fd, bool may_reserve);
void lcz_file_writer_close(lcz_file_writer *writer);

bool lcz_file_writer_put(lcz_file_writer *writer, const uint8_t *data, size_t size, uint64_t offset,
                         lcz_error *error);

#endif
