/* Times and the read-only attribute. Owner and access list come from the folder. */
#include "os/attributes.h"

#include "os/windows/native.h"

enum { OWNER_MAY_WRITE = 0200 };

bool lcz_os_set_owner(int fd, uint32_t user, uint32_t group) {
    (void)fd, (void)user, (void)group;
    return true;
}

/* Times of 0 are left as they are. */
bool lcz_os_set_mode(int fd, uint32_t mode) {
    FILE_BASIC_INFO wanted = {.FileAttributes = FILE_ATTRIBUTE_ARCHIVE | FILE_ATTRIBUTE_READONLY};
    return (mode & OWNER_MAY_WRITE) ||
           lcz_os_check(SetFileInformationByHandle(lcz_os_handle_of(fd), FileBasicInfo, &wanted,
                                                   sizeof wanted));
}

bool lcz_os_set_times(int fd, const struct timespec *accessed, const struct timespec *modified) {
    FILETIME read = {0}, written;
    GetSystemTimeAsFileTime(&written);
    if (accessed)
        read = lcz_os_time_to(*accessed);
    if (modified)
        written = lcz_os_time_to(*modified);
    return lcz_os_check(SetFileTime(lcz_os_handle_of(fd), NULL, &read, &written));
}

bool lcz_os_is_root(void) {
    return false;
}

uint32_t lcz_os_umask(void) {
    return 0;
}
