/* Linux keeps an access control list as an extended attribute. */
#include "os/attributes.h"

#include <errno.h>
#include <sys/xattr.h>

enum { MOST_ATTRIBUTE_BYTES = 64 << 10 };

static const char access_list[] = "system.posix_acl_access";

static bool means_no_list(int error) {
    return error == ENODATA || error == ENOTSUP;
}

bool lcz_os_copy_access_list(int from, int to, bool same_group) {
    static char list[MOST_ATTRIBUTE_BYTES];
    ssize_t size = fgetxattr(from, access_list, list, sizeof list);
    if (size >= 0)
        return same_group && fsetxattr(to, access_list, list, (size_t)size, 0) == 0;
    return means_no_list(errno) && (fremovexattr(to, access_list) == 0 || means_no_list(errno));
}
