/* The ring has one writer and one reader. Each rings the other's bell after it has moved, and
 * silences its own before it looks, so no move goes unnoticed. */
#include "stream/read_ahead.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "stream/amounts.h"
#include "stream/pool.h"

enum { RING_BYTES = 2 * LCZ_SPAN_BYTES, RUNNING = -1 };

struct lcz_read_ahead {
    lcz_task task;
    lcz_pool pool;
    int fd, takers_bell, fillers_bell;
    lcz_buffer ring;
    _Atomic uint64_t filled, taken;
    _Atomic int outcome; /* RUNNING, then 0 at the end of the input, or an errno value */
    _Atomic bool stopping;
};

static void silence(int bell) {
    eventfd_t count = 0;
    eventfd_read(bell, &count);
}

/* Of the `size` bytes from `position` on, those before the ring wraps. */
static size_t unbroken(uint64_t position, uint64_t size) {
    return lcz_at_most(size, RING_BYTES - (size_t)(position % RING_BYTES));
}

/* The wait is in poll rather than in read, so that the bell can end it. */
static int fill_once(lcz_read_ahead *ahead) {
    uint64_t filled = ahead->filled;
    size_t room = unbroken(filled, RING_BYTES - (filled - ahead->taken));
    struct pollfd waits[] = {{ahead->fillers_bell, POLLIN, 0}, {ahead->fd, POLLIN, 0}};
    if (poll(waits, room ? 2 : 1, -1) < 0)
        return errno;
    if (waits[0].revents)
        silence(ahead->fillers_bell);
    if (!waits[1].revents)
        return RUNNING;
    ssize_t got = read(ahead->fd, ahead->ring.data + filled % RING_BYTES, room);
    if (got <= 0)
        return got ? errno : 0;
    ahead->filled += (size_t)got;
    eventfd_write(ahead->takers_bell, 1);
    return RUNNING;
}

static void fill(lcz_task *task, lcz_worker *worker) {
    (void)worker;
    lcz_read_ahead *ahead = (lcz_read_ahead *)task;
    int outcome = RUNNING;
    while (!ahead->stopping && (outcome == RUNNING || outcome == EAGAIN || outcome == EINTR))
        outcome = fill_once(ahead);
    ahead->outcome = outcome;
    eventfd_write(ahead->takers_bell, 1);
}

lcz_read_ahead *lcz_read_ahead_start(int fd) {
    lcz_read_ahead *ahead = lcz_new(sizeof *ahead);
    if (!ahead)
        return NULL;
    ahead->task.run = fill;
    ahead->fd = fd;
    ahead->outcome = RUNNING;
    ahead->takers_bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    ahead->fillers_bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    lcz_pool_init(&ahead->pool, 1);
    if (ahead->takers_bell >= 0 && ahead->fillers_bell >= 0 &&
        lcz_buffer_reserve(&ahead->ring, RING_BYTES) && lcz_pool_offer(&ahead->pool, &ahead->task))
        return ahead;
    lcz_read_ahead_stop(ahead);
    return NULL;
}

void lcz_read_ahead_stop(lcz_read_ahead *ahead) {
    if (!ahead)
        return;
    ahead->stopping = true;
    if (ahead->fillers_bell >= 0)
        eventfd_write(ahead->fillers_bell, 1);
    lcz_pool_stop(&ahead->pool);
    lcz_pool_destroy(&ahead->pool);
    if (ahead->fillers_bell >= 0)
        close(ahead->fillers_bell);
    if (ahead->takers_bell >= 0)
        close(ahead->takers_bell);
    lcz_buffer_free(&ahead->ring);
    lcz_delete(ahead);
}

ssize_t lcz_read_ahead_take(lcz_read_ahead *ahead, uint8_t *data, size_t capacity) {
    uint64_t taken = ahead->taken;
    if (ahead->filled == taken)
        silence(ahead->takers_bell);
    /* In this order, an outcome is seen only with all the bytes before it. */
    int outcome = ahead->outcome;
    size_t size = lcz_at_most(unbroken(taken, ahead->filled - taken), capacity);
    if (size == 0) {
        errno = outcome == RUNNING ? EAGAIN : outcome;
        return outcome ? -1 : 0;
    }
    memcpy(data, ahead->ring.data + taken % RING_BYTES, size);
    ahead->taken += size;
    eventfd_write(ahead->fillers_bell, 1);
    return (ssize_t)size;
}

int lcz_read_ahead_descriptor(const lcz_read_ahead *ahead) {
    return ahead->takers_bell;
}
