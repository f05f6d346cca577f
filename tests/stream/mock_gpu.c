/* codec/gpu.h on the CPU engine. It does the work in lcz_gpu_wait, and fills with junk whatever the
 * interface leaves unspecified. */
#include "tests/stream/mock_gpu.h"

#include <stdatomic.h>

#include "codec/cpu.h"
#include "codec/gpu.h"
#include "stream/amounts.h"
#include "tests/support/check.h"

enum { JUNK = 0xDB, SIZE_PREFIX_BYTES = 64 };

mock_gpu_state mock_gpu = {.failing_batch = -1};

struct lcz_gpu {
    int ordinal;
};

struct lcz_gpu_slot {
    lcz_cpu *cpu;
    lcz_codec_options options;
    const uint8_t *src;
    uint8_t *dst;
    size_t src_size, dst_size, count;
    lcz_chunk *encoded;
    lcz_gpu_chunk *decoded;
};

static const lcz_gpu_status ok = {LCZ_GPU_OK, "no error"};

static void *create(size_t size) {
    mock_gpu.live_objects++;
    return memset(test_alloc(size), 0, size);
}

static void destroy(void *object) {
    mock_gpu.live_objects -= object != NULL;
    free(object);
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

lcz_gpu_buffer lcz_gpu_buffer_create(lcz_gpu *gpu, size_t size) {
    CHECK(gpu->ordinal >= 0);
    if (mock_gpu.refuses_buffers)
        return (lcz_gpu_buffer){NULL, false};
    uint8_t *block = create(SIZE_PREFIX_BYTES + size);
    memcpy(block, &size, sizeof size);
    mock_gpu.pinned_bytes += size;
    return (lcz_gpu_buffer){block + SIZE_PREFIX_BYTES, true};
}

void lcz_gpu_buffer_destroy(lcz_gpu *gpu, lcz_gpu_buffer buffer) {
    CHECK(gpu->ordinal >= 0 && buffer.pinned);
    size_t size = 0;
    memcpy(&size, buffer.data - SIZE_PREFIX_BYTES, sizeof size);
    mock_gpu.pinned_bytes -= size;
    destroy(buffer.data - SIZE_PREFIX_BYTES);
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
                              const uint8_t *src, size_t size, uint8_t *records,
                              lcz_chunk *chunks) {
    CHECK(!slot->src && size > 0);
    size_t bound = lcz_records_bound(size, options->chunk_size);
    memset(records, JUNK, bound);
    *slot = (lcz_gpu_slot){slot->cpu, *options, src, records, size, bound, 0, chunks, NULL};
    return ok;
}

lcz_gpu_status lcz_gpu_decode(lcz_gpu_slot *slot, const uint8_t *src, size_t src_size,
                              lcz_gpu_chunk *chunks, size_t count, uint8_t *dst, size_t dst_size) {
    CHECK(!slot->src && count > 0);
    memset(dst, JUNK, dst_size);
    *slot = (lcz_gpu_slot){slot->cpu, {0}, src, dst, src_size, dst_size, count, NULL, chunks};
    return ok;
}

static size_t encode(lcz_gpu_slot *slot) {
    size_t used = 0;
    for (size_t at = 0; at < slot->src_size; at += LCZ_SPAN_BYTES)
        used +=
            lcz_cpu_encode_span(slot->cpu, &slot->options, slot->src + at,
                                (uint32_t)lcz_at_most(slot->src_size - at, LCZ_SPAN_BYTES),
                                slot->dst + used, slot->encoded + at / slot->options.chunk_size);
    return used;
}

static size_t decode(lcz_gpu_slot *slot) {
    for (lcz_gpu_chunk *entry = slot->decoded; entry < slot->decoded + slot->count; entry++) {
        CHECK_LE(entry->payload_offset + lcz_padded_size(entry->chunk.stored_size), slot->src_size);
        CHECK_LE(entry->raw_offset + entry->chunk.raw_size, slot->dst_size);
        entry->verdict =
            entry->chunk.pipeline == LCZ_PIPELINE_ZSTD
                ? LCZ_VERDICT_HOST_ONLY
                : lcz_cpu_decode_chunk(slot->cpu, &entry->chunk, slot->src + entry->payload_offset,
                                       slot->dst + entry->raw_offset);
    }
    return slot->dst_size;
}

lcz_gpu_status lcz_gpu_wait(lcz_gpu_slot *slot, lcz_gpu_report *report) {
    CHECK(slot->src != NULL);
    *report = (lcz_gpu_report){slot->encoded ? encode(slot) : decode(slot), {1, 2}, {2, 3}, {4, 5}};
    slot->src = NULL;
    if (atomic_fetch_sub(&mock_gpu.failing_batch, 1) != 0)
        return ok;
    memset(slot->dst, JUNK, slot->dst_size);
    return (lcz_gpu_status){LCZ_GPU_FAILED, "the mock broke down"};
}
