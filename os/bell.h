/* Lets one thread end another's wait for a descriptor. */
#ifndef LCZ_OS_BELL_H
#define LCZ_OS_BELL_H

#include <stdbool.h>

/* It starts as zeros. */
typedef struct {
    bool open;
    int heard; /* has something to read from a ring until the next silencing */
    int rung;
} lcz_os_bell;

/* Always false on Windows, which cannot wait for a pipe and for something else. */
bool lcz_os_bell_open(lcz_os_bell *bell);

/* These leave a bell alone that is not open. */
void lcz_os_bell_ring(const lcz_os_bell *bell);
void lcz_os_bell_close(lcz_os_bell *bell);

void lcz_os_bell_silence(const lcz_os_bell *bell);

/* Waits until the bell rings, and silences it, or until `fd` can be read; -1 never can. Returns 0
 * if `fd` is ready, EAGAIN if it is not, or another errno value. */
int lcz_os_bell_wait(const lcz_os_bell *bell, int fd);

#endif
