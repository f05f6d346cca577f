/* Writes to a pipe by way of a private one. Linux locks a pipe while it copies into or out of it,
 * so a plain write and the other end's read take turns. Here the copy goes into the private pipe,
 * and the shared one is locked only to hand the pages over.
 *
 * Input must not come this way: a writer that lends its pages with vmsplice(2) may reuse them as
 * soon as they have left its pipe. */
#ifndef LCZ_STREAM_RELAY_H
#define LCZ_STREAM_RELAY_H

#include <stdbool.h>
#include <sys/types.h>

/* It starts as zeros, and opens at the first large write after `wanted` is set. */
typedef struct {
    bool wanted, open;
    int ends[2];
    size_t held; /* bytes in the private pipe, which count as not yet written */
} lcz_relay;

/* Acts as write(2), signals included, but may give a short count without one. After a short count
 * or a failure, either go on with the bytes that remain or close the relay. */
ssize_t lcz_relay_write(lcz_relay *relay, int fd, const void *data, size_t size);

/* Later writes are plain ones. */
void lcz_relay_close(lcz_relay *relay);

#endif
