/* The ring has one writer and one reader. Each rings the other's bell after it has moved, and
 * silences its own before it looks, so no move goes unnoticed. */
#include "stream/read_ahead.h"

#include <errno.h>
#include <string.h>

#include "os/bell.h"
#include "stream/amounts.h"
#include "stream/pool.h"

enum { RING_BYTES = 2 * LCZ_SPAN_BYTES, RUNNING = -1 };

struct lcz_read_ahead {
    lcz_task task;
    lcz_pool pool;
    int fd;
    lcz_os_bell takers_bell, fillers_bell;
    lcz_buffer ring;
    _Atomic uint64_t filled, taken;
    _Atomic int outcome; /* RUNNING, then 0 at the end of the input, or an errno value */
    _Atomic bool stopping;
};

/* Of the `size` bytes from `position` on, those before the ring wraps. */
static size_t unbroken(uint64_t position, uint64_t size) {
    return lcz_at_most(size, RING_BYTES - (size_t)(position % RING_BYTES));
}

/* The wait comes before the read, so that the bell can end it. */
static int fill_once(lcz_read_ahead *ahead) {
    uint64_t filled = ahead->filled;
    size_t room = unbroken(filled, RING_BYTES - (filled - ahead->taken));
    int unready = lcz_os_bell_wait(&ahead->fillers_bell, room ? ahead->fd : -1);
    if (unready)
        return unready;
    ptrdiff_t got = lcz_os_read(ahead->fd, ahead->ring.data + filled % RING_BYTES, room);
    if (got <= 0)
        return got ? errno : 0;
    ahead->filled += (size_t)got;
    lcz_os_bell_ring(&ahead->takers_bell);
    return RUNNING;
}

static void fill(lcz_task *task, lcz_worker *worker) {
    (void)worker;
    lcz_read_ahead *ahead = (lcz_read_ahead *)task;
    int outcome = RUNNING;
    while (!ahead->stopping && (outcome == RUNNING || outcome == EAGAIN || outcome == EINTR))
        outcome = fill_once(ahead);
    ahead->outcome = outcome;
    lcz_os_bell_ring(&ahead->takers_bell);
}

lcz_read_ahead *lcz_read_ahead_start(int fd) {
    lcz_read_ahead *ahead = lcz_new(sizeof *ahead);
    if (!ahead)
        return NULL;
    ahead->task.run = fill;
    ahead->fd = fd;
    ahead->outcome = RUNNING;
    lcz_pool_init(&ahead->pool, 1);
    if (lcz_os_bell_open(&ahead->takers_bell) && lcz_os_bell_open(&ahead->fillers_bell) &&
        lcz_buffer_reserve(&ahead->ring, RING_BYTES) && lcz_pool_offer(&ahead->pool, &ahead->task))
        return ahead;
    lcz_read_ahead_stop(ahead);
    return NULL;
}

void lcz_read_ahead_stop(lcz_read_ahead *ahead) {
    if (!ahead)
        return;
    ahead->stopping = true;
    lcz_os_bell_ring(&ahead->fillers_bell);
    lcz_pool_stop(&ahead->pool);
    lcz_pool_destroy(&ahead->pool);
    lcz_os_bell_close(&ahead->fillers_bell);
    lcz_os_bell_close(&ahead->takers_bell);
    lcz_buffer_free(&ahead->ring);
    lcz_delete(ahead);
}

ptrdiff_t lcz_read_ahead_take(lcz_read_ahead *ahead, uint8_t *data, size_t capacity) {
    uint64_t taken = ahead->taken;
    if (ahead->filled == taken)
        lcz_os_bell_silence(&ahead->takers_bell);
    /* In this order, an outcome is seen only with all the bytes before it. */
    int outcome = ahead->outcome;
    size_t size = lcz_at_most(unbroken(taken, ahead->filled - taken), capacity);
    if (size == 0) {
        errno = outcome == RUNNING ? EAGAIN : outcome;
        return outcome ? -1 : 0;
    }
    memcpy(data, ahead->ring.data + taken % RING_BYTES, size);
    ahead->taken += size;
    lcz_os_bell_ring(&ahead->fillers_bell);
    return (ptrdiff_t)size;
}

int lcz_read_ahead_descriptor(const lcz_read_ahead *ahead) {
    return ahead->takers_bell.heard;
}
