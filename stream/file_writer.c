/* A system lets one thread at a time write to a file, and the others spin, so here they sleep until
 * their turn. A file in memory can also be filled through mappings. That costs more for each byte
 * but runs in parallel, so it takes only what pwrite cannot keep up with. */
#include "stream/file_writer.h"

#include <stdatomic.h>

#include "stream/descriptor.h"

enum {
    LEAST_MAPPED_BYTES = 128 << 10,
    RESERVE_BYTES = 512 << 20,
};

void lcz_file_writer_open(lcz_file_writer *writer, int fd, bool may_reserve) {
    writer->fd = fd;
    writer->may_map = may_reserve;
    lcz_lock_init(&writer->turn);
}

void lcz_file_writer_close(lcz_file_writer *writer) {
    for (unsigned i = 0; i < LCZ_FILE_WINDOWS; i++)
        lcz_os_window_close(&writer->windows[i].mapping);
    lcz_lock_destroy(&writer->turn);
}

/* A mapping cannot extend a file. The reserve is a hole, which takes no space. */
static void reserve(lcz_file_writer *writer) {
    if (!writer->may_map || writer->written_end + RESERVE_BYTES / 2 <= writer->reserved)
        return;
    uint64_t size = writer->written_end + RESERVE_BYTES;
    if (lcz_os_suits_windows(writer->fd) && lcz_os_resize(writer->fd, size))
        writer->reserved = size;
    else
        writer->may_map = false;
}

static bool put_mapped(lcz_file_writer *writer, const uint8_t *data, size_t size, uint64_t offset) {
    for (unsigned i = 0; i < LCZ_FILE_WINDOWS; i++) {
        lcz_file_window *window = &writer->windows[i];
        if (atomic_exchange(&window->taken, true))
            continue;
        bool good = lcz_os_window_write(&window->mapping, writer->fd, data, size, offset);
        if (!good)
            writer->may_map = false;
        window->taken = false;
        return good;
    }
    return false;
}

/* Whatever a mapping fails at goes to pwrite, which succeeds or names the cause. */
bool lcz_file_writer_put(lcz_file_writer *writer, const uint8_t *data, size_t size, uint64_t offset,
                         lcz_error *error) {
    if (size == 0)
        return true;
    bool crowded = writer->backlog >= LCZ_FILE_BACKLOG && size >= LEAST_MAPPED_BYTES;
    if (crowded && writer->may_map && offset + size <= writer->reserved &&
        put_mapped(writer, data, size, offset))
        return true;
    writer->backlog++;
    lcz_lock_take(&writer->turn);
    if (writer->written_end < offset + size)
        writer->written_end = offset + size;
    if (crowded)
        reserve(writer);
    bool good = lcz_descriptor_pwrite(writer->fd, data, size, offset, error);
    lcz_lock_release(&writer->turn);
    writer->backlog--;
    return good;
}
