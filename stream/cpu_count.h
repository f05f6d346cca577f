/* How many threads this process can keep busy, and has the memory for. */
#ifndef LCZ_STREAM_CPU_COUNT_H
#define LCZ_STREAM_CPU_COUNT_H

#include "os/allowance.h"

enum { LCZ_MAX_THREADS = 1024 };

/* One for each CPU, or fewer if the memory calls for that. */
unsigned lcz_threads_allowed(lcz_os_allowance allowed);

/* `asked` threads, or those allowed for 0, as far as the limits of setrlimit(2) leave room for
 * them. At least 1. */
unsigned lcz_thread_count(unsigned asked);

#endif
