/* Text is UTF-8 in lcz, and UTF-16 in Windows. */
#include "os/windows/native.h"

#include <fcntl.h>
#include <io.h>
#include <stdint.h>
#include <wchar.h>

static int errno_of(DWORD error) {
    switch (error) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_NAME:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_PATHNAME:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
        return ENOENT;
    case ERROR_ACCESS_DENIED:
    case ERROR_NETWORK_ACCESS_DENIED:
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
        return EACCES;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
        return EEXIST;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
        return ENOSPC;
    case ERROR_BROKEN_PIPE:
    case ERROR_NO_DATA:
    case ERROR_PIPE_NOT_CONNECTED:
        return EPIPE;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY:
    case ERROR_NO_SYSTEM_RESOURCES:
        return ENOMEM;
    case ERROR_INVALID_FUNCTION:
    case ERROR_INVALID_PARAMETER:
    case ERROR_NEGATIVE_SEEK:
    case ERROR_NOT_SUPPORTED:
        return EINVAL;
    case ERROR_INVALID_HANDLE:
        return EBADF;
    case ERROR_DIRECTORY:
        return ENOTDIR;
    case ERROR_FILE_TOO_LARGE:
        return EFBIG;
    case ERROR_FILENAME_EXCED_RANGE:
        return ENAMETOOLONG;
    case ERROR_NO_UNICODE_TRANSLATION:
        return EILSEQ;
    case ERROR_TOO_MANY_OPEN_FILES:
        return EMFILE;
    case ERROR_WRITE_PROTECT:
        return EROFS;
    default:
        return EIO;
    }
}

bool lcz_os_check(BOOL succeeded) {
    if (!succeeded)
        errno = errno_of(GetLastError());
    return succeeded;
}

/* INVALID_HANDLE_VALUE and the -2 of an absent standard stream also stand for this process and
 * thread, whereas every call refuses NULL. */
HANDLE lcz_os_handle_of(int fd) {
    intptr_t handle = fd < 0 ? -1 : _get_osfhandle(fd);
    return handle == -1 || handle == -2 ? NULL
                                        : (HANDLE)handle; // NOLINT(performance-no-int-to-ptr)
}

int lcz_os_descriptor_of(HANDLE file) {
    if (file == INVALID_HANDLE_VALUE)
        return -1;
    int fd = _open_osfhandle((intptr_t)file, _O_NOINHERIT);
    if (fd < 0)
        CloseHandle(file);
    return fd;
}

wchar_t *lcz_os_widen(const char *text, int size) {
    const DWORD flags = MB_ERR_INVALID_CHARS;
    int count = MultiByteToWideChar(CP_UTF8, flags, text, size, NULL, 0);
    wchar_t *wide = lcz_os_check(count > 0) ? calloc((size_t)count + 1, sizeof *wide) : NULL;
    if (wide)
        MultiByteToWideChar(CP_UTF8, flags, text, size, wide, count);
    return wide;
}

char *lcz_os_narrow(const wchar_t *text) {
    int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    char *narrow = lcz_os_check(size > 0) ? malloc((size_t)size) : NULL;
    if (narrow)
        WideCharToMultiByte(CP_UTF8, 0, text, -1, narrow, size, NULL, NULL);
    return narrow;
}

/* A path of any length must be absolute and in normal form, behind \\?\ or, for a server's,
 * \\?\UNC\. Those of devices have a prefix already. */
static wchar_t *with_prefix(const wchar_t *path) {
    static const wchar_t drive_prefix[] = L"\\\\?\\", server_prefix[] = L"\\\\?\\UNC";
    enum { ROOM = sizeof server_prefix / sizeof *server_prefix };
    DWORD size = GetFullPathNameW(path, 0, NULL, NULL);
    wchar_t *result = lcz_os_check(size > 0) ? calloc(ROOM + (size_t)size, sizeof *result) : NULL;
    if (!result)
        return NULL;
    const wchar_t *full = result + ROOM, *prefix = L"";
    GetFullPathNameW(path, size, result + ROOM, NULL);
    if (full[0] && full[1] == ':') {
        prefix = drive_prefix;
    } else if (full[0] == '\\' && full[1] == '\\' && !(wcschr(L"?.", full[2]) && full[3] == '\\')) {
        prefix = server_prefix;
        full++;
    }
    wmemmove(result + wcslen(prefix), full, wcslen(full) + 1);
    for (size_t i = 0; prefix[i]; i++)
        result[i] = prefix[i];
    return result;
}

wchar_t *lcz_os_native_path(const char *path) {
    wchar_t *wide = lcz_os_widen(path, -1);
    wchar_t *native = wide ? with_prefix(wide) : NULL;
    free(wide);
    return native;
}

HANDLE lcz_os_open_handle(const char *path, DWORD access, DWORD flags) {
    wchar_t *native = lcz_os_native_path(path);
    if (!native)
        return INVALID_HANDLE_VALUE;
    HANDLE file = CreateFileW(native, access, LCZ_OS_SHARE_ALL, NULL, OPEN_EXISTING,
                              flags | FILE_FLAG_BACKUP_SEMANTICS, NULL);
    lcz_os_check(file != INVALID_HANDLE_VALUE);
    free(native);
    return file;
}

/* Windows counts tenths of a microsecond from 1601. */
enum { TICK_NS = 100, TICKS_A_SECOND = 10000000 };
static const int64_t seconds_before_1970 = 11644473600;

struct timespec lcz_os_time_from(FILETIME time) {
    uint64_t ticks = (uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime;
    return (struct timespec){(int64_t)(ticks / TICKS_A_SECOND) - seconds_before_1970,
                             (long)(ticks % TICKS_A_SECOND) * TICK_NS};
}

FILETIME lcz_os_time_to(struct timespec time) {
    uint64_t ticks = (uint64_t)(time.tv_sec + seconds_before_1970) * TICKS_A_SECOND +
                     (uint64_t)time.tv_nsec / TICK_NS;
    return (FILETIME){(DWORD)ticks, (DWORD)(ticks >> 32)};
}
