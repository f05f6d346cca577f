/* Failing allocations and callbacks, missing threads and a faulty encoder. */
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

#include "stream/amounts.h"
#include "tests/faults/allocations.h"
#include "tests/faults/wrap.h"
#include "tests/faults/wrong_chunk.h"
#include "tests/stream/harness.h"

static _Atomic int threads_left = 1 << 30, threads_started;

WRAP(int, pthread_create,
     (pthread_t * id, const pthread_attr_t *attributes, void *(*run)(void *), void *argument)) {
    if (atomic_fetch_sub(&threads_left, 1) <= 0)
        return EAGAIN;
    threads_started++;
    return real_pthread_create(id, attributes, run, argument);
}

/* `out` is large enough for any result, so that the test itself allocates nothing. */
static bytes original, packed, out;

static lcz_status compress_buffer(lcz_context *context) {
    return lcz_compress(context, original.data, original.size, out.data, out.capacity, &out.size);
}

static lcz_status compress_writer(lcz_context *context) {
    lcz_writer *writer = NULL;
    lcz_status status = lcz_writer_open(context, append_sink, &out, &writer);
    if (!status) {
        lcz_writer_write(writer, original.data, original.size);
        status = lcz_writer_finish(writer);
    }
    lcz_writer_close(writer);
    return status;
}

static lcz_status decompress_buffer(lcz_context *context) {
    return decode_buffer(context, packed, original.size, &out);
}

static lcz_status decompress_reader(lcz_context *context) {
    return decode_reader(context, packed, MIB, &out);
}

static lcz_status decompress_seeking(lcz_context *context) {
    return decode_seeking(context, packed, &out);
}

static lcz_status through_descriptors(fd_call call, lcz_context *context, bytes in) {
    int from = file_of(in), to = file_of((bytes){0});
    lcz_status status = call(context, from, to);
    out.size = (size_t)pread(to, out.data, out.capacity, 0);
    close(from);
    close(to);
    return status;
}

static lcz_status compress_descriptor(lcz_context *context) {
    return through_descriptors(lcz_compress_fd, context, original);
}

static lcz_status decompress_descriptor(lcz_context *context) {
    return through_descriptors(lcz_decompress_fd, context, packed);
}

static lcz_status decompress_file_view(lcz_context *context) {
    int fd = file_of(packed);
    lcz_seekable *seekable = NULL;
    FILE *file = NULL;
    lcz_status status = lcz_seekable_open_fd(context, fd, &seekable);
    if (!status && !(status = lcz_seekable_file(seekable, &file))) {
        out.size = fread(out.data, 1, out.capacity, file);
        CHECK(!ferror(file) || errno == ENOMEM);
        status = ferror(file) ? LCZ_ERROR_MEMORY : LCZ_OK;
        fclose(file);
    }
    lcz_seekable_close(seekable);
    close(fd);
    return status;
}

enum { COMPRESSING_OPERATIONS = 3 };

static const struct {
    lcz_status (*run)(lcz_context *);
    const bytes *expected;
} operations[] = {{compress_buffer, &packed},        {compress_writer, &packed},
                  {compress_descriptor, &packed},    {decompress_descriptor, &original},
                  {decompress_file_view, &original}, {decompress_buffer, &original},
                  {decompress_reader, &original},    {decompress_seeking, &original}};

static void check_operation(lcz_context *context, size_t i) {
    out.size = 0;
    CHECK_OK(operations[i].run(context));
    CHECK_SAME(out, *operations[i].expected);
}

/* Returns whether the operation came as far as the allocation that fails. */
static bool check_with_failing_allocation(size_t operation, int threads, long number) {
    TEST_CASE(number, "operation %zu, %d threads", operation, threads);
    lcz_context *context = new_context(threads);
    CHECK_OK(lcz_set(context, LCZ_PARAM_VERIFY, 1));
    out.size = 0;
    allocations_until_failure = number;
    lcz_status status = operations[operation].run(context);
    bool reached = atomic_exchange(&allocations_until_failure, -1) < 0;
    if (status) {
        CHECK(reached && status == LCZ_ERROR_MEMORY);
        CHECK_BYTES(out.data, operations[operation].expected->data, out.size);
        check_operation(context, operation);
    }
    CHECK_SAME(out, *operations[operation].expected);
    lcz_context_destroy(context);
    return reached;
}

static void each_allocation_may_fail_and_the_context_lives_on(void) {
    long failures = 0;
    for (size_t i = 0; i < 2 * COUNT(operations); i++) {
        long number = 0;
        while (check_with_failing_allocation(i / 2, 1 + (int)(i % 2), number))
            number++;
        CHECK(number >= 2);
        failures += number;
    }
    printf("%ld allocations failed\n", failures);
}

static void work_gets_done_with_few_threads_or_none(void) {
    for (size_t i = 0; i < 2 * COUNT(operations); i++) {
        lcz_context *context = new_context(4);
        threads_left = (int)(i % 2);
        check_operation(context, i / 2);
        lcz_context_destroy(context);
    }
    threads_left = 1 << 30;
}

static void small_input_starts_no_thread_and_stages_little(void) {
    size_t size = 0, restored = 0;
    threads_started = 0;
    largest_allocation = 0;
    CHECK_OK(lcz_compress(NULL, original.data, KIB, out.data, MIB, &size));
    CHECK_OK(lcz_decompress(NULL, out.data, size, out.data + MIB, KIB, &restored));
    CHECK_BYTES(out.data + MIB, original.data, KIB);
    CHECK_EQ(threads_started, 0);
    CHECK(largest_allocation < SPAN);
}

static void verification_stops_a_faulty_encoder_before_it_writes(void) {
    lcz_context *context = new_context(2);
    CHECK_OK(lcz_set(context, LCZ_PARAM_VERIFY, 1));
    CHECK_OK(lcz_set(context, LCZ_PARAM_GPU_DECODABLE, 1));
    for (size_t i = 0; i < COMPRESSING_OPERATIONS; i++) {
        for (int fault = ENCODER_SPOILS_A_PAYLOAD; fault <= ENCODER_DROPS_A_BYTE; fault++) {
            TEST_CASE(fault, "operation %zu", i);
            encoder_behaviour = (encoder_fault)fault;
            out.size = 0;
            CHECK_EQ(operations[i].run(context), LCZ_ERROR_VERIFY);
            CHECK_SAYS(context, "does not decode to its input");
            CHECK_LE(out.size, 16);
        }
    }
    encoder_behaviour = ENCODER_IS_RIGHT;
    lcz_context_destroy(context);
}

static int calls_left;

static int write_until_full(void *user, const void *data, size_t size) {
    return calls_left-- == 0 ? ENOSPC : append_sink(user, data, size);
}

static int pread_until_bad(void *user, void *data, size_t size, uint64_t offset) {
    memcpy(data, ((const bytes *)user)->data + offset, size);
    return calls_left-- == 0 ? EIO : 0;
}

static int read_until_bad(void *user, void *data, size_t capacity, size_t *got) {
    bytes *rest = user;
    *got = lcz_at_most(rest->size, lcz_at_most(capacity, 100 * KIB));
    int error = pread_until_bad(rest, data, *got, 0);
    *rest = slice(*rest, *got, rest->size);
    return error;
}

/* Each returns the cause of its failure, or "". */
static const char *write_to_callback(lcz_context *context) {
    lcz_writer *writer = NULL;
    CHECK_OK(lcz_writer_open(context, write_until_full, &out, &writer));
    lcz_writer_write(writer, original.data, original.size);
    lcz_status status = lcz_writer_finish(writer);
    CHECK_EQ(status, calls_left < 0 ? LCZ_ERROR_WRITE : LCZ_OK);
    lcz_writer_close(writer);
    return lcz_message(context);
}

static const char *read_from_callback(lcz_context *context) {
    bytes rest = packed;
    lcz_reader *reader = NULL;
    lcz_status status = lcz_reader_open(context, read_until_bad, &rest, &reader);
    for (size_t got = 1; !status && got > 0; out.size += got)
        status = lcz_reader_read(reader, out.data + out.size, MIB, &got);
    CHECK_EQ(status, calls_left < 0 ? LCZ_ERROR_READ : LCZ_OK);
    lcz_reader_close(reader);
    return lcz_message(context);
}

/* A read that failed may be tried again. */
static const char *seek_in_callback(lcz_context *context) {
    static char text[200];
    lcz_seekable *seekable = NULL;
    if (lcz_seekable_open_callback(context, pread_until_bad, &packed, packed.size, &seekable))
        return lcz_message(context);
    if (lcz_seekable_pread(seekable, out.data, out.capacity, 0, &out.size))
        CHECK_OK(lcz_seekable_pread(seekable, out.data, out.capacity, 0, &out.size));
    CHECK_EQ(out.size, original.size);
    lcz_seekable_message(seekable, text, sizeof text);
    lcz_seekable_close(seekable);
    return text;
}

static void each_call_of_a_callback_may_fail(void) {
    const struct {
        const char *(*run)(lcz_context *);
        int threads, error;
        bytes expected;
    } users[] = {{write_to_callback, 2, ENOSPC, packed},
                 {read_from_callback, 2, EIO, original},
                 {seek_in_callback, 1, EIO, original}};
    int failures = 0;
    for (size_t i = 0; i < COUNT(users); i++) {
        lcz_context *context = new_context(users[i].threads);
        for (int number = 0;; number++, failures++) {
            TEST_CASE(number, "user %zu", i);
            calls_left = number;
            out.size = 0;
            const char *cause = users[i].run(context);
            CHECK_BYTES(out.data, users[i].expected.data, out.size);
            if (calls_left >= 0)
                break;
            /* The chunks of a merged read that fails are asked for again. */
            CHECK(strstr(cause, strerror(users[i].error)) != NULL ||
                  (users[i].run == seek_in_callback && !*cause && out.size == original.size));
        }
        CHECK_SAME(out, users[i].expected);
        lcz_context_destroy(context);
    }
    printf("%d calls failed\n", failures);
}

int main(void) {
    lcz_context *context = new_context(1);
    original = sample(1, SPAN + 400 * KIB);
    packed = compressed(context, original);
    out = (bytes){test_alloc(2 * SPAN), 0, 2 * SPAN};
    lcz_context_destroy(context);
    RUN_TEST(each_allocation_may_fail_and_the_context_lives_on);
    RUN_TEST(work_gets_done_with_few_threads_or_none);
    RUN_TEST(small_input_starts_no_thread_and_stages_little);
    RUN_TEST(verification_stops_a_faulty_encoder_before_it_writes);
    RUN_TEST(each_call_of_a_callback_may_fail);
    return 0;
}
