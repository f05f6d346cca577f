/* How much of the machine this process may use. UINT64_MAX is no known limit. */
#ifndef LCZ_OS_ALLOWANCE_H
#define LCZ_OS_ALLOWANCE_H

#include <stdint.h>

typedef struct {
    uint64_t cpus;
    uint64_t memory; /* in bytes, for the process and those that share its limit */
} lcz_os_allowance;

lcz_os_allowance lcz_os_allowance_now(void);

/* The bytes that setrlimit(2) still leaves. */
typedef struct {
    uint64_t addresses, data;
} lcz_os_room;

lcz_os_room lcz_os_room_now(void);

#endif
