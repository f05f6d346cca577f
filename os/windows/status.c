/* A file's status, from its handle. */
#include "os/status.h"

#include "os/windows/native.h"

#include <string.h>

enum { WRITE_BITS = 0222 };

/* Other reparse points, as of a file in the cloud, stand for the file itself. */
static bool is_link(HANDLE file) {
    FILE_ATTRIBUTE_TAG_INFO tag;
    return GetFileInformationByHandleEx(file, FileAttributeTagInfo, &tag, sizeof tag) &&
           (tag.FileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) &&
           IsReparseTagNameSurrogate(tag.ReparseTag);
}

/* ReFS needs 128 bits for a file's number, and FAT has only the older call. */
static bool identify(HANDLE file, lcz_os_status *status) {
    FILE_ID_INFO wide;
    BY_HANDLE_FILE_INFORMATION narrow;
    if (GetFileInformationByHandleEx(file, FileIdInfo, &wide, sizeof wide)) {
        uint64_t halves[2];
        memcpy(halves, &wide.FileId, sizeof halves);
        status->volume = wide.VolumeSerialNumber ^ halves[1];
        status->number = halves[0];
        return true;
    }
    if (!lcz_os_check(GetFileInformationByHandle(file, &narrow)))
        return false;
    status->volume = narrow.dwVolumeSerialNumber;
    status->number = (uint64_t)narrow.nFileIndexHigh << 32 | narrow.nFileIndexLow;
    return true;
}

static struct timespec time_of(LARGE_INTEGER ticks) {
    return lcz_os_time_from((FILETIME){ticks.LowPart, (DWORD)ticks.HighPart});
}

/* The time of the last change is taken to be that of the last write: indexers and cloud folders
 * move Windows' own, just because the file is read. */
static bool status_of_handle(HANDLE file, lcz_os_status *status) {
    DWORD type = GetFileType(file);
    if (type == FILE_TYPE_UNKNOWN) {
        errno = EBADF;
        return false;
    }
    *status = (lcz_os_status){.kind = type == FILE_TYPE_PIPE   ? LCZ_OS_PIPE
                                      : type == FILE_TYPE_CHAR ? LCZ_OS_CHARACTER_DEVICE
                                                               : LCZ_OS_BLOCK_DEVICE};
    if (type != FILE_TYPE_DISK)
        return true;
    FILE_BASIC_INFO basic;
    FILE_STANDARD_INFO standard = {0};
    /* A whole drive has no such records. */
    if (!lcz_os_check(
            GetFileInformationByHandleEx(file, FileBasicInfo, &basic, sizeof basic) &&
            GetFileInformationByHandleEx(file, FileStandardInfo, &standard, sizeof standard)))
        return errno == EINVAL;
    *status = (lcz_os_status){.kind = is_link(file)        ? LCZ_OS_LINK
                                      : standard.Directory ? LCZ_OS_FOLDER
                                                           : LCZ_OS_REGULAR,
                              .mode = standard.Directory ? LCZ_OS_ACCESS_BITS : LCZ_OS_SHARED_FILE,
                              .links = standard.NumberOfLinks,
                              .size = (uint64_t)standard.EndOfFile.QuadPart,
                              .accessed = time_of(basic.LastAccessTime),
                              .modified = time_of(basic.LastWriteTime),
                              .changed = time_of(basic.LastWriteTime)};
    if (basic.FileAttributes & FILE_ATTRIBUTE_READONLY)
        status->mode &= ~(uint32_t)WRITE_BITS;
    return identify(file, status);
}

bool lcz_os_status_of(int fd, lcz_os_status *status) {
    return status_of_handle(lcz_os_handle_of(fd), status);
}

bool lcz_os_status_at(const char *path, bool follows_link, lcz_os_status *status) {
    /* Opening a named pipe would use up a connection to it. */
    static const char pipes[] = "\\\\.\\pipe\\";
    if (_strnicmp(path, pipes, sizeof pipes - 1) == 0) {
        *status = (lcz_os_status){.kind = LCZ_OS_PIPE};
        return true;
    }
    HANDLE file = lcz_os_open_handle(path, FILE_READ_ATTRIBUTES,
                                     follows_link ? 0 : FILE_FLAG_OPEN_REPARSE_POINT);
    if (file == INVALID_HANDLE_VALUE)
        return false;
    bool ok = status_of_handle(file, status);
    CloseHandle(file);
    return ok;
}
