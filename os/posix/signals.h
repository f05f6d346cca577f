/* What the signal handler cleans up. */
#ifndef LCZ_OS_POSIX_SIGNALS_H
#define LCZ_OS_POSIX_SIGNALS_H

#include "os/signals.h"

/* Names the file to remove, within the open folder `folder`; a NULL name means none. */
void lcz_os_remove_on_signal(int folder, const char *name);

#endif
