/* Where output goes. Functions that return false have said why. */
#ifndef LCZ_CLI_TARGET_H
#define LCZ_CLI_TARGET_H

#include "cli/source.h"
#include "os/draft.h"

typedef struct {
    const char *name; /* for messages */
    int fd;
    bool is_new_file; /* otherwise standard output, a device or a FIFO, written in place */
    bool force;
    const source *origin;
    draft file;
} target;

/* Opens `path`, or standard output for "-". `origin` is the input, or NULL if there are many;
 * both must outlive the target. An existing file is replaced only with `force`, and only at the
 * commit, once the new one is on the disk. */
bool target_open(target *out, const char *path, const source *origin, bool force);

/* Refuses a terminal, unless forced. */
bool target_takes_compressed(const target *out);

/* Each ends the target. With `durable`, a new file and its name are on the disk on return. */
bool target_commit(target *out, bool durable);
void target_abandon(target *out);

#endif
