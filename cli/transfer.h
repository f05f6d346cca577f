/* Whole reads and writes, through short counts, signals and non-blocking descriptors.
 * All return 0 or an errno value. */
#ifndef LCZ_CLI_TRANSFER_H
#define LCZ_CLI_TRANSFER_H

#include <stddef.h>
#include <stdint.h>

int write_all(int fd, const void *data, size_t size);

/* *got is below `size` only at the end of the input. */
int read_all(int fd, void *data, size_t size, size_t *got);
int read_all_at(int fd, void *data, size_t size, uint64_t offset, size_t *got);

#endif
