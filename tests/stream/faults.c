/* Failing allocations, missing threads, a faulty encoder and forks. The linker's --wrap sends the
 * library's calls through the functions below. */
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

#include "codec/cpu.h"
#include "tests/stream/harness.h"

static _Atomic long allocations_until_failure = -1;
static _Atomic int threads_left = 1 << 30, threads_started;
static _Atomic size_t largest_allocation;
static _Atomic bool encoder_is_faulty;

static bool allocation_fails(size_t size) {
    if (size > largest_allocation)
        largest_allocation = size;
    return atomic_fetch_sub(&allocations_until_failure, 1) == 0;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker fixes these names. */
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *old, size_t size);
void *__real_aligned_alloc(size_t alignment, size_t size);
int __real_pthread_create(pthread_t *id, const pthread_attr_t *attributes, void *(*run)(void *),
                          void *argument);
size_t __real_lcz_cpu_encode_span(lcz_cpu *cpu, const lcz_codec_options *options,
                                  const uint8_t *src, uint32_t size, uint8_t *records,
                                  lcz_chunk *chunks);

void *__wrap_malloc(size_t size) {
    return allocation_fails(size) ? NULL : __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size) {
    return allocation_fails(count * size) ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *old, size_t size) {
    return allocation_fails(size) ? NULL : __real_realloc(old, size);
}

void *__wrap_aligned_alloc(size_t alignment, size_t size) {
    return allocation_fails(size) ? NULL : __real_aligned_alloc(alignment, size);
}

int __wrap_pthread_create(pthread_t *id, const pthread_attr_t *attributes, void *(*run)(void *),
                          void *argument) {
    if (atomic_fetch_sub(&threads_left, 1) <= 0)
        return EAGAIN;
    threads_started++;
    return __real_pthread_create(id, attributes, run, argument);
}

size_t __wrap_lcz_cpu_encode_span(lcz_cpu *cpu, const lcz_codec_options *options,
                                  const uint8_t *src, uint32_t size, uint8_t *records,
                                  lcz_chunk *chunks) {
    size_t used = __real_lcz_cpu_encode_span(cpu, options, src, size, records, chunks);
    if (encoder_is_faulty)
        records[LCZ_CHUNK_HEADER_BYTES] ^= 1;
    return used;
}
/* NOLINTEND(bugprone-reserved-identifier) */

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

static const struct {
    lcz_status (*run)(lcz_context *);
    const bytes *expected;
} operations[] = {{compress_buffer, &packed},
                  {compress_writer, &packed},
                  {decompress_buffer, &original},
                  {decompress_reader, &original},
                  {decompress_seeking, &original}};

static void check_operation(lcz_context *context, size_t i) {
    out.size = 0;
    CHECK_OK(operations[i].run(context));
    CHECK_SAME(out, *operations[i].expected);
}

/* Returns whether the operation came as far as the allocation that fails. */
static bool check_with_failing_allocation(size_t operation, int threads, long number) {
    TEST_CASE(number, "operation %zu, %d threads", operation, threads);
    lcz_context *context = new_context(threads);
    out.size = 0;
    allocations_until_failure = number;
    lcz_status status = operations[operation].run(context);
    bool reached = atomic_exchange(&allocations_until_failure, -1) < 0;
    if (status) {
        CHECK(reached && status == LCZ_ERROR_MEMORY);
        check_operation(context, operation);
    }
    CHECK_SAME(out, *operations[operation].expected);
    lcz_context_destroy(context);
    return reached;
}

static void each_allocation_may_fail_and_the_context_lives_on(void) {
    for (size_t i = 0; i < 2 * COUNT(operations); i++) {
        long number = 0;
        while (check_with_failing_allocation(i / 2, 1 + (int)(i % 2), number))
            number++;
        CHECK(number >= 2);
    }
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
    encoder_is_faulty = true;
    out.size = 0;
    CHECK_EQ(compress_writer(context), LCZ_ERROR_VERIFY);
    encoder_is_faulty = false;
    CHECK_EQ(out.size, 16);
    lcz_context_destroy(context);
}

/* ThreadSanitizer does not let the child of a threaded process start threads. */
#ifndef __SANITIZE_THREAD__
static void a_context_with_threads_works_in_a_forked_child(void) {
    lcz_context *context = new_context(3), *unused = new_context(3);
    check_operation(context, 0);
    check_operation(unused, 0);
    pid_t child = fork();
    check_operation(context, 0);
    lcz_context_destroy(context);
    lcz_context_destroy(unused);
    if (child == 0)
        _exit(0);
    int status = -1;
    CHECK(waitpid(child, &status, 0) == child && status == 0);
}
#endif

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
#ifndef __SANITIZE_THREAD__
    RUN_TEST(a_context_with_threads_works_in_a_forked_child);
#endif
    return 0;
}
