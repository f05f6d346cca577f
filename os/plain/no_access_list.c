/* Access control lists are neither read nor written: a new file has what it inherits. */
#include "os/attributes.h"

bool lcz_os_copy_access_list(int from, int to, bool same_group) {
    (void)from, (void)to, (void)same_group;
    return true;
}
