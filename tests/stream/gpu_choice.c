/* When the GPU is used, and what happens when it is absent, full or fails. The GPU is the mock,
 * and the clock one that makes the CPU engine seem slow. */
#include <sched.h>
#include <time.h>

#include "codec/cpu.h"
#include "os/clock.h"
#include "stream/context.h"
#include "tests/faults/wrap.h"
#include "tests/stream/harness.h"
#include "tests/stream/mock_gpu.h"

/* The CPU engine takes `ms_per_unit` for this many bytes. */
enum { UNIT = 128 << 10 };

static _Atomic uint64_t clock_ms, ms_per_unit, decoded_bytes;

WRAP(int, clock_gettime, (clockid_t clock, struct timespec *now)) {
    (void)clock;
    uint64_t ms = clock_ms;
    *now = (struct timespec){(time_t)(ms / 1000), (long)(ms % 1000 * LCZ_MILLISECOND)};
    return 0;
}

WRAP(size_t, lcz_cpu_encode_span,
     (lcz_cpu * cpu, const lcz_codec_options *options, const uint8_t *src, uint32_t size,
      uint8_t *records, lcz_chunk *chunks)) {
    clock_ms += ms_per_unit * (size / UNIT);
    return real_lcz_cpu_encode_span(cpu, options, src, size, records, chunks);
}

WRAP(lcz_verdict, lcz_cpu_decode_chunk,
     (lcz_cpu * cpu, const lcz_chunk *chunk, const uint8_t *payload, uint8_t *dst)) {
    if ((decoded_bytes += chunk->raw_size) % UNIT < chunk->raw_size)
        clock_ms += ms_per_unit;
    return real_lcz_cpu_decode_chunk(cpu, chunk, payload, dst);
}

static bytes original, packed, out;

/* Keeps the CPU from finishing before the background thread has had its turn. */
static int await_opening(void *user, const lcz_context *context) {
    (void)user;
    while (context->ring.accelerator.state == LCZ_GPU_OPENING)
        sched_yield();
    return 0;
}

static lcz_context *start(const char *device, uint64_t slowness) {
    lcz_context *context = new_context(1);
    CHECK_OK(lcz_set_device(context, device));
    CHECK_OK(lcz_set(context, LCZ_PARAM_MEMORY, 26 * MIB));
    lcz_on_progress(context, await_opening, NULL);
    ms_per_unit = slowness;
    mock_gpu = (mock_gpu_state){.failing_batch = -1};
    return context;
}

static void finish(lcz_context *context) {
    CHECK_LE(mock_gpu.pinned_bytes, 26 * MIB);
    lcz_context_destroy(context);
    CHECK_EQ(mock_gpu.live_objects, 0);
}

typedef enum { THROUGH_FILES, THROUGH_MEMORY, THROUGH_CALLBACKS, ROUTES } route;

static lcz_status write_all(lcz_context *context) {
    lcz_writer *writer = NULL;
    out.size = 0;
    lcz_status status = lcz_writer_open(context, append_sink, &out, &writer);
    if (!status && !(status = lcz_writer_write(writer, original.data, original.size)))
        status = lcz_writer_finish(writer);
    lcz_writer_close(writer);
    return status;
}

static lcz_status compress_by(lcz_context *context, route way) {
    if (way == THROUGH_FILES)
        return through_files(lcz_compress_fd, context, original, &out);
    if (way == THROUGH_CALLBACKS)
        return write_all(context);
    out.size = 0;
    append(&out, original.data, original.size);
    return lcz_compress(context, original.data, original.size, out.data, out.size, &out.size);
}

static lcz_status decompress_by(lcz_context *context, route way) {
    if (way == THROUGH_FILES)
        return through_files(lcz_decompress_fd, context, packed, &out);
    return way == THROUGH_MEMORY ? decode_buffer(context, packed, original.size, &out)
                                 : decode_reader(context, packed, MIB, &out);
}

static lcz_status run_by(lcz_context *context, bool compress, route way) {
    lcz_status status = (compress ? compress_by : decompress_by)(context, way);
    bytes expected = compress ? packed : original;
    CHECK_SAME(out, status ? slice(expected, 0, out.size) : expected);
    return status;
}

static lcz_status run(lcz_context *context, bool compress) {
    return run_by(context, compress, THROUGH_FILES);
}

static bool reports(const lcz_context *context, const char *words) {
    return strstr(lcz_device_report(context), words) != NULL;
}

static void the_gpu_pays_only_for_long_work_that_the_engine_limits(void) {
    const uint64_t ms = LCZ_MILLISECOND;
    CHECK(lcz_gpu_pays(&(lcz_pace){100 * ms, 380 * ms, 4, 10, 80}, false));
    CHECK(!lcz_gpu_pays(&(lcz_pace){100 * ms, 380 * ms, 4, 10, 60}, false));
    CHECK(!lcz_gpu_pays(&(lcz_pace){100 * ms, 200 * ms, 4, 10, 80}, false));
    CHECK(lcz_gpu_pays(&(lcz_pace){100 * ms, 380 * ms, 4, 10, 60}, true));
    CHECK(!lcz_gpu_pays(&(lcz_pace){100 * ms, 120 * ms, 4, 10, 9999}, false));
    CHECK(!lcz_gpu_pays(&(lcz_pace){ms, 4 * ms, 4, 10, 999999}, false));
    CHECK(!lcz_gpu_pays(&(lcz_pace){500 * ms, 500 * ms, 1, 10, 0}, false));
    CHECK(lcz_gpu_pays(&(lcz_pace){600 * ms, 600 * ms, 1, 10, 0}, false));
}

static void cpu_and_quick_auto_never_touch_the_gpu(void) {
    for (int automatic = 0; automatic < 2; automatic++) {
        lcz_context *context = automatic ? start("auto", 1) : start("cpu", 100);
        CHECK_OK(run(context, true));
        CHECK_OK(run(context, false));
        CHECK_EQ(mock_gpu.opened, 0);
        CHECK(reports(context, automatic ? "too little work" : "as requested"));
        finish(context);
    }
}

static void slow_auto_moves_to_the_gpu_with_the_same_bytes(void) {
    for (int compress = 0; compress < 2; compress++) {
        lcz_context *context = start("auto", 100);
        CHECK_OK(run(context, compress));
        uint64_t on_gpu = lcz_get_stat(context, LCZ_STAT_GPU_BYTES);
        CHECK(on_gpu > SPAN && on_gpu < original.size && reports(context, "gpu:0 (mock)"));
        finish(context);
    }
}

typedef enum { ABSENT, FULL, FAILS_TO_START, FAILS_AT_NEXT_CALL, LOSES_A_BATCH, FAULTS } gpu_fault;

static void check_fault(gpu_fault fault, bool automatic, bool compress, route way) {
    const char *cause = fault == ABSENT ? "no such mock"
                        : fault == FULL ? "the mock is full"
                                        : "the mock broke down";
    lcz_context *context = start(automatic ? "auto" : "gpu", 100);
    mock_gpu.absent = fault == ABSENT;
    mock_gpu.refuses_slots = fault == FULL;
    mock_gpu.calls_until_failure = fault == FAILS_TO_START       ? 1
                                   : fault == FAILS_AT_NEXT_CALL ? 2
                                                                 : 0;
    mock_gpu.failing_batch = fault == LOSES_A_BATCH ? 1 : -1;
    if (automatic) {
        CHECK_OK(run_by(context, compress, way));
        CHECK(reports(context, "cpu (") && reports(context, cause));
    } else {
        CHECK_EQ(run_by(context, compress, way),
                 fault == ABSENT ? LCZ_ERROR_NO_GPU : LCZ_ERROR_GPU);
        CHECK_SAYS(context, cause);
        mock_gpu.absent = mock_gpu.refuses_slots = false;
        if (way == THROUGH_FILES)
            CHECK_OK(run(context, compress));
    }
    finish(context);
}

static void auto_survives_what_stops_gpu(void) {
    for (int i = 0; i < 4 * ROUTES * FAULTS; i++) {
        TEST_CASE(i, "fault %d, route %d", i / 4 / ROUTES, i / 4 % ROUTES);
        check_fault((gpu_fault)(i / 4 / ROUTES), i % 2, i / 2 % 2, (route)(i / 4 % ROUTES));
    }
}

static void only_a_request_waits_for_the_driver_to_compile(void) {
    lcz_context *context = start("auto", 100);
    mock_gpu.needs_compiling = true;
    CHECK_OK(run(context, true));
    CHECK(mock_gpu.opened == 0 && reports(context, "no machine code"));
    CHECK_OK(lcz_set_device(context, "gpu"));
    CHECK_OK(run(context, true));
    CHECK_EQ(lcz_get_stat(context, LCZ_STAT_GPU_BYTES), original.size);
    finish(context);
}

static void refused_pinned_memory_changes_no_byte(void) {
    lcz_context *context = start("gpu", 0);
    mock_gpu.refuses_pinning = true;
    for (route way = 0; way < ROUTES; way++) {
        CHECK_OK(run_by(context, false, way));
        CHECK_OK(run_by(context, true, way));
        CHECK_EQ(lcz_get_stat(context, LCZ_STAT_GPU_BYTES), original.size);
    }
    finish(context);
}

static void the_gpu_is_kept_until_another_is_picked(void) {
    lcz_context *context = start("gpu", 0);
    CHECK_OK(run(context, true));
    CHECK_OK(run(context, false));
    CHECK_EQ(mock_gpu.opened, 1);
    CHECK_OK(lcz_set_device(context, "gpu:1"));
    CHECK_OK(run(context, true));
    CHECK(reports(context, "gpu:1 (second mock)"));
    CHECK_OK(lcz_set_device(context, "gpu:2"));
    CHECK_EQ(run(context, true), LCZ_ERROR_NO_GPU);
    finish(context);
}

int main(void) {
    lcz_context *context = new_context(1);
    original = sample(1, 10 * SPAN + 5);
    packed = compressed(context, original);
    lcz_context_destroy(context);
    RUN_TEST(the_gpu_pays_only_for_long_work_that_the_engine_limits);
    RUN_TEST(cpu_and_quick_auto_never_touch_the_gpu);
    RUN_TEST(slow_auto_moves_to_the_gpu_with_the_same_bytes);
    RUN_TEST(auto_survives_what_stops_gpu);
    RUN_TEST(only_a_request_waits_for_the_driver_to_compile);
    RUN_TEST(refused_pinned_memory_changes_no_byte);
    RUN_TEST(the_gpu_is_kept_until_another_is_picked);
    return 0;
}
