/* Copies owner, group, access control list, mode and times. */
#include "cli/attributes.h"

#include "cli/messages.h"
#include "os/attributes.h"

#include <errno.h>
#include <string.h>

/* Under another group, anyone may have moved between "group" and "others". */
static uint32_t mode_for_another_group(uint32_t mode) {
    uint32_t common = mode >> 3 & mode & LCZ_OS_OTHERS_BITS;
    return (mode & LCZ_OS_OWNER_BITS) | common << 3 | common;
}

void set_attributes(const lcz_os_status *from, int from_fd, int fd, const char *name,
                    bool is_modified) {
    bool same_group = lcz_os_set_owner(fd, LCZ_OS_SAME_ID, from->group);
    uint32_t mode = from->mode & LCZ_OS_ACCESS_BITS;
    if (!lcz_os_copy_access_list(from_fd, fd, same_group))
        mode &= LCZ_OS_OWNER_BITS;
    else if (!same_group)
        mode = mode_for_another_group(mode);

    if (!lcz_os_set_mode(fd, mode))
        say(SAY_WARNING, name, "cannot set the permissions: %s", strerror(errno));
    if (!lcz_os_set_times(fd, &from->accessed, is_modified ? NULL : &from->modified))
        say(SAY_WARNING, name, "cannot set the times: %s", strerror(errno));
    /* Only root may give a file away, so this is no surprise to anyone else. */
    if (!lcz_os_set_owner(fd, from->user, LCZ_OS_SAME_ID))
        say(lcz_os_is_root() ? SAY_WARNING : SAY_DETAIL, name, "cannot set the owner: %s",
            strerror(errno));
}
