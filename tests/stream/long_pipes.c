/* Long streams from pipe to pipe, which are read ahead and written through a relay. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

#include "tests/stream/harness.h"
#include "tests/support/data.h"

enum { PATIENCE_MS = 60000 };

static bytes original, packed;
static lcz_context *context;
static _Atomic int splices, bells, splices_left = 1 << 30, bells_left = 1 << 30;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker fixes these names. */
ssize_t __real_splice(int in, off64_t *from, int out, off64_t *to, size_t size, unsigned flags);
int __real_eventfd(unsigned count, int flags);

ssize_t __wrap_splice(int in, off64_t *from, int out, off64_t *to, size_t size, unsigned flags) {
    errno = ENOSYS;
    /* An odd size leaves part of a piece behind. */
    return splices++ < splices_left ? __real_splice(in, from, out, to, size / 2 + 1, flags) : -1;
}

int __wrap_eventfd(unsigned count, int flags) {
    errno = EMFILE;
    return bells++ < bells_left ? __real_eventfd(count, flags) : -1;
}
/* NOLINTEND(bugprone-reserved-identifier) */

static int open_descriptors(void) {
    int count = 0;
    for (int fd = 0; fd < 100; fd++)
        count += fcntl(fd, F_GETFD) >= 0;
    return count;
}

static void check_both_ways(uint64_t seed) {
    bytes out = {0};
    int before = open_descriptors();
    for (int back = 0; back < 2; back++) {
        splices = bells = 0;
        CHECK_OK(through_pipes(back ? lcz_decompress_fd : lcz_compress_fd, context,
                               back ? packed : original, seed, seed % 2, &out));
        CHECK_SAME(out, back ? original : packed);
        CHECK(splices > 0 && bells > 0);
    }
    CHECK_EQ(open_descriptors(), before);
    free(out.data);
}

static void the_bytes_are_the_same_whatever_the_system_refuses(void) {
    for (int i = 0; i < 5; i++) {
        TEST_CASE(i, "case %d", i);
        splices_left = i < 3 ? 3 * i : 1 << 30;
        bells_left = i;
        check_both_ways((uint64_t)i);
    }
}

/* lcz_compress_fd on a thread of its own, between two pipes whose other ends the test holds. */
typedef struct {
    int in[2], out[2];
    pthread_t thread;
    _Atomic lcz_status status;
    _Atomic bool ended;
} filter;

static void *run_filter(void *argument) {
    filter *f = argument;
    f->status = lcz_compress_fd(context, f->in[0], f->out[1]);
    f->ended = true;
    return NULL;
}

static void take_output(const filter *f, bytes *out) {
    uint8_t piece[64 * KIB];
    CHECK_EQ(poll(&(struct pollfd){f->out[0], POLLIN, 0}, 1, PATIENCE_MS), 1);
    ssize_t got = read(f->out[0], piece, sizeof piece);
    CHECK(got > 0);
    append_sink(out, piece, (size_t)got);
}

/* Returns once all of `input` has gone in. The output so far is in *out. */
static void start_filter(filter *f, bytes input, bytes *out) {
    CHECK(pipe(f->in) == 0 && pipe(f->out) == 0 && fcntl(f->in[1], F_SETFL, O_NONBLOCK) == 0);
    bells = 0;
    CHECK_EQ(pthread_create(&f->thread, NULL, run_filter, f), 0);
    for (size_t put = 0; put < input.size;) {
        struct pollfd waits[] = {{f->in[1], POLLOUT, 0}, {f->out[0], POLLIN, 0}};
        CHECK(poll(waits, 2, PATIENCE_MS) > 0);
        ssize_t count = waits[0].revents ? write(f->in[1], input.data + put, input.size - put) : 0;
        CHECK(count >= 0);
        put += (size_t)count;
        if (count == 0)
            take_output(f, out);
    }
}

static lcz_status end_filter(filter *f) {
    pthread_join(f->thread, NULL);
    CHECK(bells > 0);
    close(f->in[0]);
    close(f->in[1]);
    close(f->out[1]);
    return f->status;
}

static _Atomic bool cancelling;
static _Atomic uint64_t delivered;

static int cancel_on_request(void *user, const lcz_context *running) {
    (void)user;
    delivered = lcz_get_stat(running, LCZ_STAT_ORIGINAL_BYTES);
    return cancelling;
}

static void do_nothing(int signal) {
    (void)signal;
}

/* The last span is short, so its chunks come out only through the timed flush. */
static void an_open_stream_is_flushed_and_a_signal_can_cancel_it(void) {
    CHECK_EQ(sigaction(SIGUSR1, &(struct sigaction){.sa_handler = do_nothing}, NULL), 0);
    CHECK_OK(lcz_set(context, LCZ_PARAM_FLUSH_MS, 20));
    lcz_on_progress(context, cancel_on_request, NULL);
    filter f = {0};
    bytes out = {0};
    start_filter(&f, original, &out);
    for (int idle_ms = 0; delivered < original.size;)
        if (poll(&(struct pollfd){f.out[0], POLLIN, 0}, 1, 1) > 0)
            take_output(&f, &out);
        else
            CHECK(++idle_ms < PATIENCE_MS);
    for (cancelling = true; !f.ended; usleep(1000))
        pthread_kill(f.thread, SIGUSR1);
    CHECK_EQ(end_filter(&f), LCZ_ERROR_CANCELLED);
    close(f.out[0]);
    free(out.data);
    lcz_on_progress(context, NULL, NULL);
    CHECK_OK(lcz_set(context, LCZ_PARAM_FLUSH_MS, 0));
}

static void a_closed_output_ends_it_while_the_input_stays_open(void) {
    CHECK(signal(SIGPIPE, SIG_IGN) != SIG_ERR);
    filter f = {0};
    bytes out = {0};
    /* The last span is random, and so more than the pipe holds. It starts after all is read. */
    start_filter(&f, slice(original, 0, 4 * SPAN), &out);
    while (out.size < 3 * SPAN)
        take_output(&f, &out);
    close(f.out[0]);
    CHECK_EQ(end_filter(&f), LCZ_ERROR_WRITE);
    CHECK_EQ(lcz_get_stat(context, LCZ_STAT_ERRNO), EPIPE);
    free(out.data);
}

int main(void) {
    context = new_context(3);
    original = sample(1, 7 * SPAN + MIB);
    test_fill("random/1", 1, original.data, 4 * SPAN);
    packed = compressed(context, original);
    RUN_TEST(the_bytes_are_the_same_whatever_the_system_refuses);
    RUN_TEST(an_open_stream_is_flushed_and_a_signal_can_cancel_it);
    RUN_TEST(a_closed_output_ends_it_while_the_input_stays_open);
    lcz_context_destroy(context);
    return 0;
}
