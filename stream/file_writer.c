/* Linux lets one thread at a time write to a file, and the others spin, so here they sleep until
 * their turn. A file in memory can also be filled through mappings. That costs more for each byte
 * but runs in parallel, so it takes only what pwrite cannot keep up with. */
#include "stream/file_writer.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include "stream/descriptor.h"

enum {
    LEAST_MAPPED_BYTES = 128 << 10,
    /* Mapping and unmapping stall the other threads' page faults, so windows move seldom. */
    WINDOW_BYTES = 256 << 20,
    PAGE_MULTIPLE = 64 << 10, /* of every page size in use */
    RESERVE_BYTES = 512 << 20,
};

void lcz_file_writer_open(lcz_file_writer *writer, int fd, bool may_reserve) {
    writer->fd = fd;
    writer->may_map = may_reserve;
    pthread_mutex_init(&writer->turn, NULL);
}

static void unmap(lcz_file_window *window) {
    if (window->bytes)
        munmap(window->bytes, WINDOW_BYTES);
    window->bytes = NULL;
}

void lcz_file_writer_close(lcz_file_writer *writer) {
    for (unsigned i = 0; i < LCZ_FILE_WINDOWS; i++)
        unmap(&writer->windows[i]);
    pthread_mutex_destroy(&writer->turn);
}

static bool has_no_size_limits(void) {
    struct rlimit addresses, file;
    return getrlimit(RLIMIT_AS, &addresses) == 0 && addresses.rlim_cur == RLIM_INFINITY &&
           getrlimit(RLIMIT_FSIZE, &file) == 0 && file.rlim_cur == RLIM_INFINITY;
}

/* Only files in memory have seals to ask for. */
static bool suits_mapping(int fd) {
    int seals = fcntl(fd, F_GET_SEALS);
    return seals >= 0 && !(seals & F_SEAL_SHRINK) && (fcntl(fd, F_GETFL) & O_ACCMODE) == O_RDWR &&
           has_no_size_limits();
}

/* A mapping cannot extend a file. The reserve is a hole, which takes no space. */
static void reserve(lcz_file_writer *writer) {
    if (!writer->may_map || writer->written_end + RESERVE_BYTES / 2 <= writer->reserved)
        return;
    uint64_t size = writer->written_end + RESERVE_BYTES;
    if (suits_mapping(writer->fd) && ftruncate(writer->fd, (off_t)size) == 0)
        writer->reserved = size;
    else
        writer->may_map = false;
}

static bool move_over(lcz_file_window *window, int fd, uint64_t offset, size_t size) {
    if (window->bytes && offset >= window->offset && offset + size <= window->offset + WINDOW_BYTES)
        return true;
    unmap(window);
    window->offset = offset - offset % PAGE_MULTIPLE;
    void *bytes = mmap(NULL, WINDOW_BYTES, PROT_WRITE, MAP_SHARED, fd, (off_t)window->offset);
    window->bytes = bytes == MAP_FAILED ? NULL : bytes;
    return window->bytes && offset + size <= window->offset + WINDOW_BYTES;
}

/* The kernel does the copy, so a full or shortened file gives an error where a store would raise
 * SIGBUS. */
static bool copy_into(const lcz_file_window *window, const uint8_t *data, size_t size,
                      uint64_t offset) {
    size_t at = (size_t)(offset - window->offset);
    struct iovec from = {(void *)data, size}, to = {window->bytes + at, size};
    pid_t thread = (pid_t)syscall(SYS_gettid); /* glibc has no gettid before 2.30 */
    bool copied = process_vm_writev(thread, &from, 1, &to, 1, 0) == (ssize_t)size;
    /* The pages stay in the file, and stop counting as this process's memory. */
    madvise(window->bytes + (at - at % PAGE_MULTIPLE), size + at % PAGE_MULTIPLE, MADV_DONTNEED);
    return copied;
}

static bool put_mapped(lcz_file_writer *writer, const uint8_t *data, size_t size, uint64_t offset) {
    for (unsigned i = 0; i < LCZ_FILE_WINDOWS; i++) {
        lcz_file_window *window = &writer->windows[i];
        if (atomic_exchange(&window->taken, true))
            continue;
        bool good =
            move_over(window, writer->fd, offset, size) && copy_into(window, data, size, offset);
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
    pthread_mutex_lock(&writer->turn);
    if (writer->written_end < offset + size)
        writer->written_end = offset + size;
    if (crowded)
        reserve(writer);
    bool good = lcz_descriptor_pwrite(writer->fd, data, size, offset, error);
    pthread_mutex_unlock(&writer->turn);
    writer->backlog--;
    return good;
}
