/* The limits of cgroups, versions 1 and 2. */
#ifndef LCZ_OS_LINUX_CGROUPS_H
#define LCZ_OS_LINUX_CGROUPS_H

#include "os/allowance.h"

/* The tightest CPU quota, rounded up, and the tightest memory limit, on the groups that the file
 * `membership` names and on those above them, under the mount point `root`. */
lcz_os_allowance lcz_os_cgroup_allowance(const char *membership, const char *root);

#endif
