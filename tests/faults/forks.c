/* A forked child has none of its parent's threads, and must never wait for them. */
#include <sys/wait.h>
#include <unistd.h>

#include "tests/stream/harness.h"

enum { THREADS = 3, HANG_SECONDS = 100 };

static bytes original, packed, out;
static lcz_context *context;
static lcz_writer *writer;
static lcz_reader *reader;

/* Runs each step on its own copy of the process as it is now. */
static void fork_into(void (*childs_step)(void), void (*parents_step)(void)) {
    fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        alarm(HANG_SECONDS);
        childs_step();
        lcz_context_destroy(context);
        _exit(0);
    }
    int status = -1;
    CHECK(waitpid(child, &status, 0) == child);
    CHECK_EQ(status, 0);
    parents_step();
}

static void round_trip_with(lcz_context *chosen) {
    bytes again = compressed(chosen, original);
    CHECK_SAME(again, packed);
    check_restores(chosen, again, original);
    free(again.data);
}

static void round_trip(void) {
    round_trip_with(context);
}

static void round_trip_afresh(void) {
    lcz_context *fresh = new_context(THREADS);
    round_trip_with(fresh);
    lcz_context_destroy(fresh);
}

static void round_trip_with_other_threads(void) {
    CHECK_OK(lcz_set(context, LCZ_PARAM_THREADS, 2));
    round_trip();
}

static void round_trip_and_fork_again(void) {
    round_trip();
    fork_into(round_trip, round_trip);
}

static void a_child_compresses_with_the_used_context_or_a_new_one(void) {
    fork_into(round_trip_afresh, round_trip);
    fork_into(round_trip_with_other_threads, round_trip);
    fork_into(round_trip_and_fork_again, round_trip);
}

/* Leaves its last span with the threads, unless they were quick. */
static void start_writing(void) {
    out.size = 0;
    CHECK_OK(lcz_writer_open(context, append_sink, &out, &writer));
    CHECK_OK(lcz_writer_write(writer, original.data, 2 * SPAN));
}

static lcz_status write_the_rest(void) {
    lcz_writer_write(writer, original.data + 2 * SPAN, original.size - 2 * SPAN);
    lcz_status status = lcz_writer_finish(writer);
    lcz_writer_close(writer);
    CHECK_SAME(out, status ? slice(packed, 0, out.size) : packed);
    return status;
}

static void finish_writing(void) {
    CHECK_OK(write_the_rest());
}

static void check_done_or_refused(lcz_status status) {
    CHECK(!status || (status == LCZ_ERROR_ARGUMENT && strstr(lcz_message(context), "forked")));
    round_trip();
}

static void try_to_finish_writing(void) {
    check_done_or_refused(write_the_rest());
}

static void close_the_writer(void) {
    lcz_writer_close(writer);
    round_trip();
}

static void a_child_goes_on_with_a_flushed_writer(void) {
    start_writing();
    CHECK_OK(lcz_writer_flush(writer));
    fork_into(finish_writing, finish_writing);
}

static void a_busy_writer_can_be_closed_and_never_loses_bytes_in_silence(void) {
    start_writing();
    fork_into(close_the_writer, finish_writing);
    start_writing();
    fork_into(try_to_finish_writing, finish_writing);
}

static lcz_status read_the_rest(void) {
    lcz_status status = LCZ_OK;
    for (size_t got = 1; !status && got > 0; out.size += got)
        status = lcz_reader_read(reader, out.data + out.size, out.capacity - out.size, &got);
    lcz_reader_close(reader);
    CHECK_SAME(out, status ? slice(original, 0, out.size) : original);
    return status;
}

static void finish_reading(void) {
    CHECK_OK(read_the_rest());
}

static void try_to_finish_reading(void) {
    check_done_or_refused(read_the_rest());
}

static void close_the_reader(void) {
    lcz_reader_close(reader);
    round_trip();
}

static void a_busy_reader_can_be_closed_and_never_loses_bytes_in_silence(void) {
    void (*const steps[])(void) = {close_the_reader, try_to_finish_reading};
    for (size_t i = 0; i < COUNT(steps); i++) {
        int fd = file_of(packed);
        CHECK_OK(lcz_reader_open_fd(context, fd, &reader));
        CHECK_OK(lcz_reader_read(reader, out.data, KIB, &out.size));
        fork_into(steps[i], finish_reading);
        close(fd);
    }
}

int main(void) {
    context = new_context(THREADS);
    original = sample(1, 3 * SPAN + 5);
    packed = compressed(context, original);
    out = (bytes){test_alloc(4 * SPAN), 0, 4 * SPAN};
    RUN_TEST(a_child_compresses_with_the_used_context_or_a_new_one);
    RUN_TEST(a_child_goes_on_with_a_flushed_writer);
    RUN_TEST(a_busy_writer_can_be_closed_and_never_loses_bytes_in_silence);
    RUN_TEST(a_busy_reader_can_be_closed_and_never_loses_bytes_in_silence);
    return 0;
}
