/* The C runtime's descriptors, used through their handles. */
#include "os/descriptor.h"

#include "os/clock.h"
#include "os/windows/native.h"

#include <fcntl.h>
#include <io.h>

enum {
    /* Servers refuse much larger transfers. */
    MOST_BYTES = 16 << 20,
    POSITION_LOCKS = 64,
    /* Sleep(1) can take 16 ms, in which a pipe's few KiB would long have been full. */
    YIELDING_MS = 2,
};

int lcz_os_open(const char *path, lcz_os_purpose purpose) {
    static const DWORD access[] = {[LCZ_OS_TO_READ] = GENERIC_READ,
                                   [LCZ_OS_TO_READ_AT_ONCE] = GENERIC_READ,
                                   [LCZ_OS_TO_WRITE] = GENERIC_WRITE,
                                   [LCZ_OS_TO_UPDATE] = GENERIC_READ | GENERIC_WRITE};
    return lcz_os_descriptor_of(lcz_os_open_handle(path, access[purpose], 0));
}

int lcz_os_duplicate(int fd) {
    return _dup(fd);
}

bool lcz_os_close(int fd) {
    return _close(fd) == 0;
}

static DWORD capped(size_t size) {
    return size < MOST_BYTES ? (DWORD)size : MOST_BYTES;
}

/* A transfer at an offset moves the position too. It is put back under a lock, which reading and
 * seeking take too. The locks cannot belong to a handle of lcz, as several may share a
 * descriptor. Windows has the transfers of one handle take turns anyway. */
static SRWLOCK *lock_position(int fd) {
    static SRWLOCK locks[POSITION_LOCKS];
    SRWLOCK *lock = &locks[(unsigned)fd % POSITION_LOCKS];
    AcquireSRWLockExclusive(lock);
    return lock;
}

/* The others accept a position, and ignore it. */
static bool has_position(HANDLE file) {
    DWORD type = GetFileType(file);
    errno = type == FILE_TYPE_UNKNOWN ? EBADF : ESPIPE;
    return type == FILE_TYPE_DISK;
}

static int64_t move(HANDLE file, int64_t offset, DWORD origin) {
    LARGE_INTEGER position;
    return lcz_os_check(
               SetFilePointerEx(file, (LARGE_INTEGER){.QuadPart = offset}, &position, origin))
               ? position.QuadPart
               : -1;
}

static ptrdiff_t read_once(HANDLE file, void *data, size_t size, OVERLAPPED *place) {
    DWORD got = 0;
    bool ok = ReadFile(file, data, capped(size), &got, place);
    DWORD error = ok ? 0 : GetLastError();
    /* A pipe passes on a write of no bytes. That is not its end if it can still be looked into. */
    if (ok && got == 0 && size > 0 && GetFileType(file) == FILE_TYPE_PIPE &&
        PeekNamedPipe(file, NULL, 0, NULL, NULL, NULL)) {
        errno = EAGAIN;
        return -1;
    }
    bool is_end = error == ERROR_HANDLE_EOF || error == ERROR_BROKEN_PIPE;
    return lcz_os_check(ok || is_end || error == ERROR_MORE_DATA) ? (ptrdiff_t)got : -1;
}

ptrdiff_t lcz_os_read(int fd, void *data, size_t size) {
    HANDLE file = lcz_os_handle_of(fd);
    if (!has_position(file))
        return read_once(file, data, size, NULL);
    SRWLOCK *lock = lock_position(fd);
    ptrdiff_t got = read_once(file, data, size, NULL);
    ReleaseSRWLockExclusive(lock);
    return got;
}

/* Only the C runtime knows whether the descriptor was opened to append. */
ptrdiff_t lcz_os_write(int fd, const void *data, size_t size) {
    int mode = lcz_os_handle_of(fd) ? _setmode(fd, _O_BINARY) : -1;
    if (mode < 0) {
        errno = EBADF;
        return -1;
    }
    SetLastError(0);
    int put = _write(fd, data, capped(size));
    /* Its own table lacks a closed pipe, among others. */
    if (put < 0 && GetLastError())
        lcz_os_check(FALSE);
    if (mode != _O_BINARY)
        _setmode(fd, mode);
    return put;
}

static ptrdiff_t transfer_at(int fd, void *data, size_t size, uint64_t offset, bool writing) {
    HANDLE file = lcz_os_handle_of(fd);
    if (!has_position(file))
        return -1;
    OVERLAPPED place = {.Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32)};
    SRWLOCK *lock = lock_position(fd);
    int64_t position = move(file, 0, FILE_CURRENT);
    ptrdiff_t count = -1;
    DWORD put = 0;
    if (position >= 0 && !writing)
        count = read_once(file, data, size, &place);
    else if (position >= 0 && lcz_os_check(WriteFile(file, data, capped(size), &put, &place)))
        count = put;
    if (position >= 0 && move(file, position, FILE_BEGIN) < 0)
        count = -1;
    ReleaseSRWLockExclusive(lock);
    return count;
}

ptrdiff_t lcz_os_read_at(int fd, void *data, size_t size, uint64_t offset) {
    return transfer_at(fd, data, size, offset, false);
}

ptrdiff_t lcz_os_write_at(int fd, const void *data, size_t size, uint64_t offset) {
    return transfer_at(fd, (void *)data, size, offset, true);
}

/* NTFS fills a gap with zeros before it writes behind it, and no call tells whether a descriptor
 * appends. */
bool lcz_os_takes_offsets(int fd) {
    (void)fd;
    return false;
}

int64_t lcz_os_seek(int fd, int64_t offset, int origin) {
    HANDLE file = lcz_os_handle_of(fd);
    if (!has_position(file))
        return -1;
    SRWLOCK *lock = lock_position(fd);
    int64_t position = move(file, offset,
                            origin == SEEK_SET   ? FILE_BEGIN
                            : origin == SEEK_CUR ? FILE_CURRENT
                                                 : FILE_END);
    ReleaseSRWLockExclusive(lock);
    return position;
}

bool lcz_os_resize(int fd, uint64_t size) {
    FILE_END_OF_FILE_INFO end = {{.QuadPart = (int64_t)size}};
    return lcz_os_check(
        SetFileInformationByHandle(lcz_os_handle_of(fd), FileEndOfFileInfo, &end, sizeof end));
}

bool lcz_os_sync(int fd) {
    return lcz_os_check(FlushFileBuffers(lcz_os_handle_of(fd)));
}

/* Nothing waits for a pipe without reading it, so a limited wait asks again and again. A read that
 * follows an unlimited one waits by itself. */
int lcz_os_wait_to_read(int fd, int timeout_ms) {
    HANDLE file = lcz_os_handle_of(fd);
    if (timeout_ms == LCZ_WAIT_FOREVER || GetFileType(file) != FILE_TYPE_PIPE)
        return 0;
    uint64_t start = lcz_now();
    for (DWORD held = 0; PeekNamedPipe(file, NULL, 0, NULL, &held, NULL) && held == 0;) {
        uint64_t waited_ms = (lcz_now() - start) / LCZ_MILLISECOND;
        if (waited_ms >= (uint64_t)timeout_ms)
            return ETIMEDOUT;
        if (waited_ms < YIELDING_MS)
            SwitchToThread();
        else
            Sleep(1);
    }
    return 0;
}

int lcz_os_wait_to_write(int fd) {
    (void)fd;
    return 0;
}
