/* codec/gpu.h on the CPU engine. It fills the caller's memory only in lcz_gpu_wait, and puts junk
 * wherever the interface leaves bytes unspecified. */
#include "tests/stream/mock_gpu.h"

#include <pthread.h>
#include <stdatomic.h>

#include "codec/cpu.h"
#include "codec/gpu.h"
#include "stream/amounts.h"
#include "tests/support/check.h"

enum { JUNK = 0xDB, MAX_PINNED = 64 };

mock_gpu_state mock_gpu = {.failing_batch = -1};

struct lcz_gpu {
    int ordinal;
};

struct lcz_gpu_slot {
    lcz_cpu *cpu;
    uint8_t *records; /* on the "device" */
    const uint8_t *src;
    uint8_t *dst;
    size_t src_size, dst_size, count;
    lcz_gpu_chunk *decoded;
};

typedef struct {
    void *data;
    size_t size;
} range;

static const lcz_gpu_status ok = {LCZ_GPU_OK, "no error"};
static const lcz_gpu_status broken = {LCZ_GPU_FAILED, "the mock broke down"};

static bool call_fails(void) {
    return atomic_fetch_sub(&mock_gpu.calls_until_failure, 1) == 1;
}

static void *create(size_t size) {
    mock_gpu.live_objects++;
    return memset(test_alloc(size), 0, size);
}

static void destroy(void *object) {
    mock_gpu.live_objects -= object != NULL;
    free(object);
}

bool lcz_gpu_needs_compiling(int ordinal) {
    (void)ordinal;
    return mock_gpu.needs_compiling;
}

lcz_gpu_status lcz_gpu_open(int ordinal, lcz_gpu **gpu) {
    mock_gpu.opened++;
    if (mock_gpu.absent || ordinal > 1)
        return (lcz_gpu_status){LCZ_GPU_ABSENT, "no such mock"};
    *gpu = create(sizeof **gpu);
    (*gpu)->ordinal = ordinal;
    return ok;
}

void lcz_gpu_close(lcz_gpu *gpu) {
    destroy(gpu);
}

const char *lcz_gpu_name(const lcz_gpu *gpu) {
    return gpu->ordinal ? "second mock" : "mock";
}

/* Puts `to` in place of the range that starts at `from`. */
static void replace_range(const void *from, range to) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static range pinned[MAX_PINNED];
    pthread_mutex_lock(&lock);
    size_t i = 0;
    while (pinned[i].data != from)
        CHECK(++i < MAX_PINNED);
    mock_gpu.pinned_bytes += to.size - pinned[i].size;
    mock_gpu.live_objects += to.data ? 1 : -1;
    pinned[i] = to;
    pthread_mutex_unlock(&lock);
}

bool lcz_gpu_pin(lcz_gpu *gpu, void *data, size_t size) {
    CHECK(gpu->ordinal >= 0);
    if (mock_gpu.refuses_pinning)
        return false;
    replace_range(NULL, (range){data, size});
    return true;
}

void lcz_gpu_unpin(lcz_gpu *gpu, void *data) {
    CHECK(gpu->ordinal >= 0);
    replace_range(data, (range){NULL, 0});
}

lcz_gpu_status lcz_gpu_slot_create(lcz_gpu *gpu, lcz_gpu_slot **slot) {
    CHECK(gpu->ordinal >= 0);
    if (mock_gpu.refuses_slots)
        return (lcz_gpu_status){LCZ_GPU_NO_MEMORY, "the mock is full"};
    *slot = create(sizeof **slot);
    (*slot)->cpu = lcz_cpu_create(lcz_isa_best());
    return ok;
}

void lcz_gpu_slot_destroy(lcz_gpu_slot *slot) {
    if (slot)
        lcz_cpu_destroy(slot->cpu);
    destroy(slot);
}

lcz_gpu_status lcz_gpu_encode(lcz_gpu_slot *slot, const lcz_codec_options *options,
                              const uint8_t *src, size_t size, lcz_chunk *chunks,
                              size_t *records_size) {
    CHECK(!slot->src && size > 0);
    if (call_fails())
        return broken;
    size_t bound = lcz_records_bound(size, options->chunk_size), used = 0;
    uint8_t *records = memset(test_alloc(bound), JUNK, bound);
    for (size_t at = 0; at < size; at += LCZ_SPAN_BYTES)
        used += lcz_cpu_encode_span(slot->cpu, options, src + at,
                                    (uint32_t)lcz_at_most(size - at, LCZ_SPAN_BYTES),
                                    records + used, chunks + at / options->chunk_size);
    *slot = (lcz_gpu_slot){slot->cpu, records, src, NULL, size, used, 0, NULL};
    *records_size = used;
    return ok;
}

lcz_gpu_status lcz_gpu_fetch(lcz_gpu_slot *slot, uint8_t *records) {
    CHECK(slot->records && !slot->dst);
    slot->dst = memset(records, JUNK, slot->dst_size);
    if (!call_fails())
        return ok;
    free(slot->records);
    slot->src = NULL;
    return broken;
}

lcz_gpu_status lcz_gpu_decode(lcz_gpu_slot *slot, const uint8_t *src, size_t src_size,
                              lcz_gpu_chunk *chunks, size_t count, uint8_t *dst, size_t dst_size) {
    CHECK(!slot->src && count > 0);
    memset(dst, JUNK, dst_size);
    if (call_fails())
        return broken;
    *slot = (lcz_gpu_slot){slot->cpu, NULL, src, dst, src_size, dst_size, count, chunks};
    return ok;
}

static void decode(lcz_gpu_slot *slot) {
    for (lcz_gpu_chunk *entry = slot->decoded; entry < slot->decoded + slot->count; entry++) {
        CHECK_LE(entry->payload_offset + lcz_padded_size(entry->chunk.stored_size), slot->src_size);
        CHECK_LE(entry->raw_offset + entry->chunk.raw_size, slot->dst_size);
        entry->verdict =
            lcz_pipeline_needs_host(entry->chunk.pipeline)
                ? LCZ_VERDICT_HOST_ONLY
                : lcz_cpu_decode_chunk(slot->cpu, &entry->chunk, slot->src + entry->payload_offset,
                                       slot->dst + entry->raw_offset);
    }
}

lcz_gpu_status lcz_gpu_wait(lcz_gpu_slot *slot, lcz_gpu_report *report) {
    CHECK(slot->src != NULL);
    if (slot->records)
        memcpy(slot->dst, slot->records, slot->dst_size);
    else
        decode(slot);
    *report = (lcz_gpu_report){slot->dst_size, {1, 2}, {2, 3}, {4, 5}};
    free(slot->records);
    slot->src = NULL;
    if (atomic_fetch_sub(&mock_gpu.failing_batch, 1) != 0)
        return ok;
    memset(slot->dst, JUNK, slot->dst_size);
    return broken;
}
