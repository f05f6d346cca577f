/* Makes the tool's calls fail on request: LCZ_FAULTS holds the faults' names, between spaces. */
#include <lcz/lcz.h>

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "tests/faults/allocations.h"
#include "tests/faults/wrap.h"
#include "tests/faults/wrong_chunk.h"
#include "tests/stream/mock_gpu.h"

struct archive;
struct archive_entry;

static const char *fault(const char *name) {
    const char *names = getenv("LCZ_FAULTS");
    return names ? strstr(names, name) : NULL;
}

/* The N of "name=N", or -1. */
static long number_of(const char *name) {
    const char *found = fault(name);
    return found ? strtol(found + strlen(name), NULL, 10) : -1;
}

static int failure(int error) {
    errno = error;
    return -1;
}

static bool is_kind(int fd, mode_t kind) {
    struct stat status;
    return fstat(fd, &status) == 0 && (status.st_mode & S_IFMT) == kind;
}

WRAP(int, close, (int fd)) {
    bool fails =
        fault("close") && is_kind(fd, S_IFREG) && (fcntl(fd, F_GETFL) & O_ACCMODE) != O_RDONLY;
    int result = real_close(fd);
    return fails ? failure(EDQUOT) : result;
}

WRAP(int, fsync, (int fd)) {
    if (fault("pause-sync") && is_kind(fd, S_IFREG))
        raise(SIGSTOP);
    return fault(is_kind(fd, S_IFDIR) ? "sync-folder" : "sync-file") ? failure(EIO)
                                                                     : real_fsync(fd);
}

static long opens;

/* openat is variadic, but Linux passes its mode like a fixed argument. */
WRAP(int, openat64, (int folder, const char *path, int flags, mode_t mode)) {
    opens++;
    return fault("no-unnamed-files") && (flags & O_TMPFILE) == O_TMPFILE
               ? failure(EOPNOTSUPP)
               : real_openat64(folder, path, flags, mode);
}

WRAP(int, renameat2, (int from, const char *old, int to, const char *name, unsigned flags)) {
    return fault("no-rename-flags") ? failure(EINVAL) : real_renameat2(from, old, to, name, flags);
}

WRAP(int, linkat, (int from, const char *old, int to, const char *name, int flags)) {
    return fault("no-links") ? failure(EPERM) : real_linkat(from, old, to, name, flags);
}

WRAP(int, pthread_create,
     (pthread_t * thread, const pthread_attr_t *options, void *(*run)(void *), void *argument)) {
    return fault("no-threads") ? EAGAIN : real_pthread_create(thread, options, run, argument);
}

#ifdef LCZ_HAVE_ARCHIVES
/* As libarchive behaves when it has no memory for a pax record. */
WRAP(int, archive_write_header, (struct archive * archive, struct archive_entry *entry)) {
    if (fault("header-memory"))
        errno = ENOMEM;
    return real_archive_write_header(archive, entry);
}
#endif

/* Faults start here, as the CUDA runtime's constructors allocate and do not check. */
WRAP(int, main, (int count, char **arguments)) {
    mock_gpu.absent = !fault("gpu");
    mock_gpu.refuses_slots = fault("gpu-full");
    mock_gpu.failing_batch = (int)number_of("gpu-breaks=");
    encoder_behaviour = fault("wrong-chunk") ? ENCODER_CHANGES_A_BYTE : ENCODER_IS_RIGHT;
    allocations_until_failure = number_of("allocation=");
    int status = real_main(count, arguments);
    if (allocations_until_failure >= 0)
        fputs("no allocation failed\n", stderr);
    if (fault("count-opens"))
        fprintf(stderr, "%ld\n", opens);
    return status;
}

/* "pause-commit" stops the process with its output written but not committed, until SIGCONT. */
WRAP(lcz_status, lcz_compress_fd, (lcz_context * context, int in, int out)) {
    lcz_status status = real_lcz_compress_fd(context, in, out);
    if (fault("pause-commit"))
        raise(SIGSTOP);
    return status;
}

/* Whether a transfer starts at or after the place that a fault gives. If not, it ends there. */
static bool is_past(const char *name, off_t offset, size_t *size) {
    long place = number_of(name);
    if (offset<place && * size>(size_t)(place - offset))
        *size = (size_t)(place - offset);
    return place >= 0 && offset >= place;
}

/* Returns the errno value that a transfer gets, and may shorten it. */
static int meddle(bool writing, int fd, off_t offset, size_t *size) {
    static atomic_uint calls;
    static atomic_flag has_paused = ATOMIC_FLAG_INIT;
    if (fault("short") && *size > 40009)
        *size = 40009;
    if (fault("interrupted") && calls++ % 3 == 0)
        return EINTR;
    if (!is_kind(fd, S_IFREG))
        return 0;
    offset = offset < 0 ? lseek(fd, 0, SEEK_CUR) : offset;
    if (is_past(writing ? "pause-write=" : "pause-read=", offset, size) &&
        !atomic_flag_test_and_set(&has_paused))
        raise(SIGSTOP);
    if (is_past(writing ? "disk-full=" : "bad-read=", offset, size))
        return writing ? ENOSPC : EIO;
    return 0;
}

/* Unlike a wrapper, a definition also gets the calls of a shared libarchive. */
ssize_t read(int fd, void *data, size_t size) { /* NOLINT(readability-inconsistent-*) */
    int error = meddle(false, fd, -1, &size);
    return error ? failure(error) : syscall(SYS_read, fd, data, size);
}

WRAP(ssize_t, pread64, (int fd, void *data, size_t size, off_t offset)) {
    int error = meddle(false, fd, offset, &size);
    return error ? failure(error) : real_pread64(fd, data, size, offset);
}

WRAP(ssize_t, write, (int fd, const void *data, size_t size)) {
    int error = meddle(true, fd, -1, &size);
    return error ? failure(error) : real_write(fd, data, size);
}

WRAP(ssize_t, pwrite64, (int fd, const void *data, size_t size, off_t offset)) {
    int error = meddle(true, fd, offset, &size);
    return error ? failure(error) : real_pwrite64(fd, data, size, offset);
}

WRAP(ssize_t, splice,
     (int from, off_t *from_at, int to, off_t *to_at, size_t size, unsigned flags)) {
    int error = meddle(true, to, -1, &size);
    return error ? failure(error) : real_splice(from, from_at, to, to_at, size, flags);
}
