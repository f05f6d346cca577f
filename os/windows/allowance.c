/* The processors of the affinity mask. A job object's limits are not read. */
#include "os/allowance.h"

#include "os/windows/native.h"

/* A mask covers one group of up to 64 processors, and is empty if the process spans several. */
lcz_os_allowance lcz_os_allowance_now(void) {
    DWORD_PTR own = 0, all = 0;
    GetProcessAffinityMask(GetCurrentProcess(), &own, &all);
    uint64_t count =
        own ? (uint64_t)__builtin_popcountll(own) : GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
    return (lcz_os_allowance){count ? count : 1, UINT64_MAX};
}

lcz_os_room lcz_os_room_now(void) {
    return (lcz_os_room){UINT64_MAX, UINT64_MAX};
}
