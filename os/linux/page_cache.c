/* Advice on reading, and writing through mappings. */
#include "os/page_cache.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

enum {
    /* Mapping and unmapping stall the other threads' page faults, so windows move seldom. */
    WINDOW_BYTES = 256 << 20,
    PAGE_MULTIPLE = 64 << 10, /* of every page size in use */
};

void lcz_os_expect_reading_from(int fd, uint64_t offset) {
    posix_fadvise(fd, (off_t)offset, 0, POSIX_FADV_SEQUENTIAL);
}

static bool has_no_size_limits(void) {
    struct rlimit addresses, file;
    return getrlimit(RLIMIT_AS, &addresses) == 0 && addresses.rlim_cur == RLIM_INFINITY &&
           getrlimit(RLIMIT_FSIZE, &file) == 0 && file.rlim_cur == RLIM_INFINITY;
}

/* Only files in memory have seals to ask for. */
bool lcz_os_suits_windows(int fd) {
    int seals = fcntl(fd, F_GET_SEALS);
    return seals >= 0 && !(seals & F_SEAL_SHRINK) && (fcntl(fd, F_GETFL) & O_ACCMODE) == O_RDWR &&
           has_no_size_limits();
}

void lcz_os_window_close(lcz_os_window *window) {
    if (window->bytes)
        munmap(window->bytes, WINDOW_BYTES);
    window->bytes = NULL;
}

static bool move_over(lcz_os_window *window, int fd, uint64_t offset, size_t size) {
    if (window->bytes && offset >= window->offset && offset + size <= window->offset + WINDOW_BYTES)
        return true;
    lcz_os_window_close(window);
    window->offset = offset - offset % PAGE_MULTIPLE;
    void *bytes = mmap(NULL, WINDOW_BYTES, PROT_WRITE, MAP_SHARED, fd, (off_t)window->offset);
    window->bytes = bytes == MAP_FAILED ? NULL : bytes;
    return window->bytes && offset + size <= window->offset + WINDOW_BYTES;
}

/* The kernel does the copy, so a full or shortened file gives an error where a store would raise
 * SIGBUS. */
bool lcz_os_window_write(lcz_os_window *window, int fd, const uint8_t *data, size_t size,
                         uint64_t offset) {
    if (!move_over(window, fd, offset, size))
        return false;
    size_t at = (size_t)(offset - window->offset);
    struct iovec from = {(void *)data, size}, to = {window->bytes + at, size};
    pid_t thread = (pid_t)syscall(SYS_gettid); /* glibc has no gettid before 2.30 */
    bool copied = process_vm_writev(thread, &from, 1, &to, 1, 0) == (ssize_t)size;
    /* The pages stay in the file, and stop counting as this process's memory. */
    madvise(window->bytes + (at - at % PAGE_MULTIPLE), size + at % PAGE_MULTIPLE, MADV_DONTNEED);
    return copied;
}
