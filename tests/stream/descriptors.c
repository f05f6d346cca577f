/* Files and pipes: positions, holes, flushes, signals, and the ways in which they fail. */
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <unistd.h>

#include "tests/stream/harness.h"

static bytes original, packed;
static lcz_context *context;

static void check_holds(int fd, const char *before, bytes expected) {
    bytes contents = contents_of(fd);
    CHECK_BYTES(contents.data, before, strlen(before));
    CHECK_SAME(slice(contents, strlen(before), contents.size), expected);
    free(contents.data);
    close(fd);
}

static void positions_and_appending_are_honoured(void) {
    for (int i = 0; i < 4; i++) {
        bytes from = i % 2 ? packed : original, to = i % 2 ? original : packed;
        int in = file_of((bytes){0}), out = file_of((bytes){0});
        CHECK(write(in, "abc", 3) == 3 && write(out, "hello", 5) == 5);
        CHECK_EQ(pwrite(in, from.data, from.size, 3), from.size);
        if (i >= 2)
            CHECK(lseek(out, 0, SEEK_SET) == 0 && fcntl(out, F_SETFL, O_APPEND) == 0);
        CHECK_OK((i % 2 ? lcz_decompress_fd : lcz_compress_fd)(context, in, out));
        CHECK_EQ(lseek(in, 0, SEEK_CUR), 3 + from.size);
        CHECK_EQ(lseek(out, 0, SEEK_CUR), 5 + to.size);
        check_holds(out, "hello", to);
        close(in);
    }
}

static void zeros_become_holes_only_in_new_space(void) {
    bytes mostly_zero = {calloc(8 * MIB + 1, 1), 8 * MIB + 1, 0};
    CHECK(mostly_zero.data != NULL);
    memcpy(mostly_zero.data + 3 * MIB - 7, original.data, 100 * KIB);
    bytes small = compressed(context, mostly_zero);
    CHECK_OK(lcz_set(context, LCZ_PARAM_SPARSE, 1));
    for (size_t old_size = 0; old_size <= MIB; old_size += MIB) {
        int in = file_of(small), out = file_of(slice(original, 0, old_size));
        struct stat status;
        CHECK_OK(lcz_decompress_fd(context, in, out));
        if (old_size == 0)
            CHECK(fstat(out, &status) == 0 && status.st_blocks * 512 <= 4 * MIB);
        check_holds(out, "", mostly_zero);
        close(in);
    }
    CHECK_OK(lcz_set(context, LCZ_PARAM_SPARSE, 0));
    free(small.data);
    free(mostly_zero.data);
}

static void foreign_input_passes_through_on_request(void) {
    const bytes inputs[] = {slice(original, 0, 0), slice(packed, 1, 8), original, packed};
    bytes out = {0};
    CHECK_OK(lcz_set(context, LCZ_PARAM_PASS_THROUGH, 1));
    for (size_t i = 0; i < COUNT(inputs); i++) {
        bytes expected = i == 3 ? original : inputs[i];
        CHECK_OK(through_files(lcz_decompress_fd, context, inputs[i], &out));
        CHECK_SAME(out, expected);
        CHECK_OK(through_pipes(lcz_decompress_fd, context, inputs[i], i, true, &out));
        CHECK_SAME(out, expected);
    }
    for (size_t size = 1; size <= 16; size++) {
        CHECK_EQ(through_files(lcz_decompress_fd, context, slice(packed, 0, size), &out),
                 LCZ_ERROR_TRUNCATED);
        CHECK_EQ(out.size, 0);
    }
    CHECK_OK(lcz_set(context, LCZ_PARAM_PASS_THROUGH, 0));
    free(out.data);
}

static void check_reads(lcz_reader *reader, bytes expected) {
    for (size_t at = 0, got = 0; at < expected.size; at += got) {
        uint8_t data[KIB];
        CHECK_OK(lcz_reader_read(reader, data, sizeof data, &got));
        CHECK(got > 0 && got <= expected.size - at);
        CHECK_BYTES(data, expected.data + at, got);
    }
}

static void check_ends(lcz_reader *reader) {
    uint8_t byte = 0;
    size_t got = 1;
    CHECK(lcz_reader_read(reader, &byte, 1, &got) == LCZ_OK && got == 0);
    lcz_reader_close(reader);
}

/* One thread holds both ends, so a reader that waited for more would never return. */
static void a_reader_gets_all_that_was_flushed(void) {
    lcz_context *reading = new_context(3);
    lcz_writer *writer = NULL;
    lcz_reader *reader = NULL;
    int ends[2];
    CHECK_EQ(pipe(ends), 0);
    CHECK_OK(lcz_writer_open_fd(context, ends[1], &writer));
    CHECK_OK(lcz_reader_open_fd(reading, ends[0], &reader));
    for (size_t size = 1; size < 4000; size *= 5) {
        CHECK_OK(lcz_writer_write(writer, original.data + size, size));
        CHECK_OK(lcz_writer_flush(writer));
        check_reads(reader, slice(original, size, 2 * size));
    }
    CHECK_OK(lcz_writer_finish(writer));
    lcz_writer_close(writer);
    close(ends[1]);
    check_ends(reader);
    close(ends[0]);
    lcz_context_destroy(reading);
}

static void *compress_between(void *argument) {
    const int *fds = argument;
    CHECK_OK(lcz_compress_fd(context, fds[0], fds[1]));
    close(fds[1]);
    return NULL;
}

static void a_slow_stream_is_flushed_after_the_interval(void) {
    int in[2], out[2];
    CHECK(pipe(in) == 0 && pipe(out) == 0);
    CHECK_OK(lcz_set(context, LCZ_PARAM_FLUSH_MS, 5));
    int between[2] = {in[0], out[1]};
    pthread_t thread;
    CHECK_EQ(pthread_create(&thread, NULL, compress_between, between), 0);
    lcz_reader *reader = NULL;
    CHECK_OK(lcz_reader_open_fd(NULL, out[0], &reader));
    for (size_t at = 0; at < 300; at += 100) {
        CHECK_EQ(write(in[1], original.data + at, 100), 100);
        check_reads(reader, slice(original, at, at + 100));
    }
    close(in[1]);
    check_ends(reader);
    pthread_join(thread, NULL);
    CHECK_OK(lcz_set(context, LCZ_PARAM_FLUSH_MS, 0));
}

static void do_nothing(int signal) {
    (void)signal;
}

static void interrupt_every(long microseconds) {
    struct sigaction action = {.sa_handler = do_nothing};
    struct itimerval timer = {{0, microseconds}, {0, microseconds}};
    CHECK(sigaction(SIGALRM, &action, NULL) == 0 && setitimer(ITIMER_REAL, &timer, NULL) == 0);
}

static int cancel(void *user, const lcz_context *running) {
    (void)user, (void)running;
    return 1;
}

static void signals_interrupt_nothing_but_let_a_handler_cancel(void) {
    bytes out = {0};
    interrupt_every(300);
    CHECK_OK(through_pipes(lcz_compress_fd, context, original, 1, true, &out));
    CHECK_SAME(out, packed);
    CHECK_OK(through_pipes(lcz_decompress_fd, context, packed, 2, true, &out));
    CHECK_SAME(out, original);

    int idle[2], in = file_of(packed);
    CHECK_EQ(pipe(idle), 0);
    lcz_on_progress(context, cancel, NULL);
    CHECK_EQ(lcz_compress_fd(context, idle[0], -1), LCZ_ERROR_CANCELLED);
    CHECK_EQ(lcz_decompress_fd(context, idle[0], -1), LCZ_ERROR_CANCELLED);
    CHECK_EQ(lcz_decompress_fd(context, in, idle[1]), LCZ_ERROR_CANCELLED);
    interrupt_every(0);
    CHECK_EQ(through_files(lcz_compress_fd, context, original, &out), LCZ_ERROR_CANCELLED);
    CHECK(out.size < packed.size);
    lcz_on_progress(context, NULL, NULL);
    free(out.data);
}

static void a_closed_pipe_is_a_write_error(void) {
    int ends[2], in = file_of(original);
    CHECK(pipe(ends) == 0 && close(ends[0]) == 0 && signal(SIGPIPE, SIG_IGN) != SIG_ERR);
    CHECK_EQ(lcz_compress_fd(context, in, ends[1]), LCZ_ERROR_WRITE);
    CHECK_EQ(lcz_get_stat(context, LCZ_STAT_ERRNO), EPIPE);
    CHECK_EQ(lcz_decompress_fd(context, ends[1], -1), LCZ_ERROR_READ);
    CHECK_SAYS(context, strerror(EBADF));
}

static void a_file_that_cannot_grow_keeps_only_good_bytes(void) {
    int in = file_of(packed), out = file_of((bytes){0});
    struct rlimit usual, tight;
    CHECK(getrlimit(RLIMIT_FSIZE, &usual) == 0 && signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
    tight = (struct rlimit){5 * MIB, usual.rlim_max};
    CHECK_EQ(setrlimit(RLIMIT_FSIZE, &tight), 0);
    lcz_status status = lcz_decompress_fd(context, in, out);
    CHECK_EQ(setrlimit(RLIMIT_FSIZE, &usual), 0);
    CHECK_EQ(status, LCZ_ERROR_WRITE);
    CHECK_SAYS(context, strerror(EFBIG));
    check_holds(out, "", slice(original, 0, 2 * SPAN));
}

typedef struct {
    int fd;
    size_t size;
} resizing;

static int resize(void *user, const lcz_context *running) {
    const resizing *file = user;
    (void)running;
    return ftruncate(file->fd, (off_t)file->size);
}

static void a_file_may_grow_but_not_shrink_while_it_is_read(void) {
    lcz_context *serial = new_context(1);
    resizing file = {file_of(original), original.size + 3 * MIB};
    lcz_on_progress(serial, resize, &file);
    CHECK_OK(lcz_compress_fd(serial, file.fd, -1));
    CHECK_EQ(lcz_get_stat(serial, LCZ_STAT_ORIGINAL_BYTES), file.size);
    file.size = 3 * MIB;
    CHECK_EQ(lseek(file.fd, 0, SEEK_SET), 0);
    CHECK_EQ(lcz_compress_fd(serial, file.fd, -1), LCZ_ERROR_READ);
    CHECK_SAYS(serial, "shrank");
    lcz_context_destroy(serial);
}

int main(void) {
    context = new_context(3);
    original = sample(1, 9 * SPAN + 999);
    packed = compressed(context, original);
    RUN_TEST(positions_and_appending_are_honoured);
    RUN_TEST(zeros_become_holes_only_in_new_space);
    RUN_TEST(foreign_input_passes_through_on_request);
    RUN_TEST(a_reader_gets_all_that_was_flushed);
    RUN_TEST(a_slow_stream_is_flushed_after_the_interval);
    RUN_TEST(signals_interrupt_nothing_but_let_a_handler_cancel);
    RUN_TEST(a_closed_pipe_is_a_write_error);
    RUN_TEST(a_file_that_cannot_grow_keeps_only_good_bytes);
    RUN_TEST(a_file_may_grow_but_not_shrink_while_it_is_read);
    lcz_context_destroy(context);
    return 0;
}
