/* Carries a file's owner, permissions and times over to the file made from it. */
#ifndef LCZ_CLI_ATTRIBUTES_H
#define LCZ_CLI_ATTRIBUTES_H

#include "os/status.h"

/* What cannot be set earns a warning at most, and never leaves `fd` more open than the source.
 * `from_fd` has the access control list. A file that `is_modified` gets the present as that time.
 */
void set_attributes(const lcz_os_status *from, int from_fd, int fd, const char *name,
                    bool is_modified);

#endif
