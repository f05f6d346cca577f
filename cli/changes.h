/* What a regular file's status can and cannot tell of a writer. */
#ifndef LCZ_CLI_CHANGES_H
#define LCZ_CLI_CHANGES_H

#include "os/status.h"

#include <stdbool.h>
#include <stdint.h>

/* Whether the bytes could now change and leave the file's times as they are. */
bool times_can_miss_a_write(int fd, const lcz_os_status *status);

/* Hashes the first `size` bytes, or all if there are fewer. Returns 0 or an errno value. */
int digest_file(int fd, uint64_t size, uint64_t *digest);

#endif
