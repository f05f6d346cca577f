/* Carries a file's owner, permissions and times over to the file made from it. */
#ifndef LCZ_CLI_ATTRIBUTES_H
#define LCZ_CLI_ATTRIBUTES_H

#include "cli/source.h"

/* What cannot be set earns a warning at most, and never leaves `fd` more open than the source. */
void copy_attributes(const source *in, int fd, const char *name);

#endif
