/* Makes calls fail on request: LCZ_FAULTS holds the faults' names, between spaces. The linker's
 * --wrap sends the calls of the tool and of the library here. */
#include <lcz/lcz.h>

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Declares real_NAME and wrapped_NAME under the names that the linker gives them. */
#define WRAP(type, name, parameters)                                                               \
    type real_##name parameters __asm__("__real_" #name);                                          \
    type wrapped_##name parameters __asm__("__wrap_" #name);                                       \
    type wrapped_##name parameters

static const char *fault(const char *name) {
    const char *names = getenv("LCZ_FAULTS");
    return names ? strstr(names, name) : NULL;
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
    return fault(is_kind(fd, S_IFDIR) ? "sync-folder" : "sync-file") ? failure(EIO)
                                                                     : real_fsync(fd);
}

/* openat is variadic, but Linux passes its mode like a fixed argument. */
WRAP(int, openat64, (int folder, const char *path, int flags, mode_t mode)) {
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

/* The CUDA runtime's constructors allocate before main, and do not check. */
static bool in_main;

WRAP(int, main, (int count, char **arguments)) {
    in_main = true;
    return real_main(count, arguments);
}

/* "allocation=N" fails the one with that number. */
static bool is_out_of_memory(void) {
    static atomic_long calls;
    const char *name = fault("allocation=");
    if (!in_main || !name || calls++ != strtol(strchr(name, '=') + 1, NULL, 10))
        return false;
    errno = ENOMEM;
    return true;
}

WRAP(void *, malloc, (size_t size)) {
    return is_out_of_memory() ? NULL : real_malloc(size);
}

WRAP(void *, calloc, (size_t count, size_t size)) {
    return is_out_of_memory() ? NULL : real_calloc(count, size);
}

WRAP(void *, aligned_alloc, (size_t alignment, size_t size)) {
    return is_out_of_memory() ? NULL : real_aligned_alloc(alignment, size);
}

/* With "stutter", every third transfer is interrupted and the others are short. */
static bool is_interrupted(size_t *size) {
    static atomic_uint calls;
    if (!fault("stutter"))
        return false;
    *size = *size < 4099 ? *size : 4099;
    return calls++ % 3 == 0;
}

WRAP(ssize_t, read, (int fd, void *data, size_t size)) {
    return is_interrupted(&size) ? failure(EINTR) : real_read(fd, data, size);
}

WRAP(ssize_t, write, (int fd, const void *data, size_t size)) {
    return is_interrupted(&size) ? failure(EINTR) : real_write(fd, data, size);
}

/* "pause" stops the process with its output written but not committed, until SIGCONT. */
WRAP(lcz_status, lcz_compress_fd, (lcz_context * context, int in, int out)) {
    int64_t verifies = 0;
    if (fault("verify") && lcz_get(context, LCZ_PARAM_VERIFY, &verifies) == LCZ_OK && verifies)
        return LCZ_ERROR_VERIFY;
    lcz_status status = real_lcz_compress_fd(context, in, out);
    if (fault("pause"))
        raise(SIGSTOP);
    return status;
}
