/* A forked child has neither its parent's threads nor its GPU, and must never reach for them. */
#include <sys/wait.h>
#include <unistd.h>

#include "tests/stream/harness.h"
#include "tests/stream/mock_gpu.h"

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

static void find_no_gpu_and_use_the_cpu(void) {
    int parents_objects = mock_gpu.live_objects;
    mock_gpu.absent = true;
    CHECK_EQ(decode_buffer(context, packed, original.size, &out), LCZ_ERROR_NO_GPU);
    CHECK_OK(lcz_set_device(context, "auto"));
    round_trip();
    lcz_context_destroy(context);
    context = NULL;
    CHECK_EQ(mock_gpu.live_objects, parents_objects);
}

/* Empty input opens the GPU, but starts no thread for it. */
static void a_child_leaves_its_parents_gpu_alone(void) {
    CHECK_OK(lcz_set_device(context, "gpu"));
    free(compressed(context, slice(original, 0, 0)).data);
    fork_into(find_no_gpu_and_use_the_cpu, round_trip);
    fork_into(find_no_gpu_and_use_the_cpu, round_trip);
}

static void a_stream_that_was_open_on_the_gpu_fails_cleanly(void) {
    CHECK_OK(lcz_set_device(context, "gpu"));
    a_busy_writer_can_be_closed_and_never_loses_bytes_in_silence();
    a_busy_reader_can_be_closed_and_never_loses_bytes_in_silence();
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
    RUN_TEST(a_child_leaves_its_parents_gpu_alone);
    RUN_TEST(a_stream_that_was_open_on_the_gpu_fails_cleanly);
    return 0;
}
