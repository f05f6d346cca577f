/* Turns the system's limits into a number of threads. */
#include "stream/cpu_count.h"

#include "stream/amounts.h"

enum {
    /* Four slots, a stack, and the codec's working memory at the highest level. */
    THREAD_MEMORY = 64 << 20,
    /* glibc also reserves this much for a thread's heap, used or not. */
    THREAD_ADDRESSES = THREAD_MEMORY + (64 << 20),
};

static size_t threads_within(uint64_t bytes, uint64_t each) {
    return lcz_at_least(lcz_at_most(bytes / each, LCZ_MAX_THREADS), 1);
}

unsigned lcz_threads_allowed(lcz_os_allowance allowed) {
    return (unsigned)lcz_at_most(allowed.cpus, threads_within(allowed.memory, THREAD_MEMORY));
}

unsigned lcz_thread_count(unsigned asked) {
    size_t count = asked ? asked : lcz_threads_allowed(lcz_os_allowance_now());
    lcz_os_room room = lcz_os_room_now();
    count = lcz_at_most(threads_within(room.addresses, THREAD_ADDRESSES), count);
    return (unsigned)lcz_at_most(threads_within(room.data, THREAD_MEMORY), count);
}
