/* Copies owner, group, access control list, mode and times. */
#include "cli/attributes.h"

#include "cli/messages.h"

#include <errno.h>
#include <linux/limits.h>
#include <string.h>
#include <sys/xattr.h>
#include <unistd.h>

static const char access_list[] = "system.posix_acl_access";

static bool means_no_list(int error) {
    return error == ENODATA || error == ENOTSUP;
}

/* With an access list, a mode's group bits are the list's mask. So the mode means the same on both
 * files only if the source's list is copied and one inherited from the folder is dropped. */
static bool copy_access_list(int from, int to, bool same_group) {
    static char list[XATTR_SIZE_MAX];
    ssize_t size = fgetxattr(from, access_list, list, sizeof list);
    if (size >= 0)
        return same_group && fsetxattr(to, access_list, list, (size_t)size, 0) == 0;
    return means_no_list(errno) && (fremovexattr(to, access_list) == 0 || means_no_list(errno));
}

/* Under another group, anyone may have moved between "group" and "others". */
static mode_t mode_for_another_group(mode_t mode) {
    mode_t common = mode >> 3 & mode & S_IRWXO;
    return (mode & S_IRWXU) | common << 3 | common;
}

mode_t current_umask(void) {
    mode_t mask = umask(S_IRWXG | S_IRWXO);
    umask(mask);
    return mask;
}

void set_attributes(const struct stat *from, int from_fd, int fd, const char *name) {
    bool same_group = fchown(fd, (uid_t)-1, from->st_gid) == 0;
    mode_t mode = from->st_mode & (S_IRWXU | S_IRWXG | S_IRWXO);
    if (!copy_access_list(from_fd, fd, same_group))
        mode &= S_IRWXU;
    else if (!same_group)
        mode = mode_for_another_group(mode);

    if (fchmod(fd, mode) != 0)
        say(SAY_WARNING, name, "cannot set the permissions: %s", strerror(errno));
    if (futimens(fd, (struct timespec[]){from->st_atim, from->st_mtim}) != 0)
        say(SAY_WARNING, name, "cannot set the times: %s", strerror(errno));
    /* Only root may give a file away, so this is no surprise to anyone else. */
    if (fchown(fd, from->st_uid, (gid_t)-1) != 0)
        say(geteuid() == 0 ? SAY_WARNING : SAY_DETAIL, name, "cannot set the owner: %s",
            strerror(errno));
}
