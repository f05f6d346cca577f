/* A slot carries one batch through its phases: load, GPU, CPU and, once the calling thread has
 * given it a place in the output, store. All but the GPU phase run part by part on the workers.
 * A CPU slot has one part and no GPU phase. */
#ifndef LCZ_STREAM_SLOT_H
#define LCZ_STREAM_SLOT_H

#include "os/threads.h"
#include "stream/accelerator.h"
#include "stream/forecast.h"
#include "stream/output.h"
#include "stream/staging.h"

enum {
    LCZ_PART_MAX_CHUNKS = LCZ_SPAN_BYTES / LCZ_CHUNK_MIN_BYTES,
    /* A span as records of the smallest chunks: the most that a part takes in or gives out. */
    LCZ_PART_BYTES =
        LCZ_SPAN_BYTES + (LCZ_PART_MAX_CHUNKS + 1) * LCZ_CHUNK_HEADER_BYTES + LCZ_RECORD_ALIGNMENT,
    LCZ_SLOT_MAX_PARTS = 16,
};

typedef struct lcz_slot lcz_slot;

/* One thread's share of a batch: at most a span of original bytes. */
typedef struct {
    lcz_task task;
    lcz_slot *slot;
    size_t in_offset, in_size;   /* within the slot's input */
    size_t out_offset, out_size; /* within the slot's output */
    uint32_t first_chunk, chunk_count;
    bool unstored;
    uint64_t destination; /* in the operation's output */
    uint64_t engine_ns;
    lcz_error error;
} lcz_part;

/* What differs between compressing and decompressing. */
typedef struct {
    /* Codes the batch. It sets the slot's gpu_bytes and, if no CPU phase is needed, `complete`. */
    lcz_gpu_status (*on_gpu)(const void *coder, lcz_slot *slot, lcz_gpu_slot *gpu_slot);
    /* Does whatever the GPU has not done. */
    void (*on_cpu)(const void *coder, lcz_part *part, lcz_worker *worker);
} lcz_coding;

/* What the slots of one operation share. */
typedef struct {
    const lcz_coding *coding;
    const void *coder;
    int in_fd;
    lcz_output *output;
    lcz_pool *workers;
    lcz_accelerator *accelerator;
    lcz_forecast forecast;
    _Atomic bool abandoned;
    lcz_lock lock; /* guards each slot's `idle` */
    lcz_condition slot_idle;
} lcz_job;

struct lcz_slot {
    lcz_task task;
    lcz_slot *next;
    lcz_job *job;
    lcz_gpu *gpu; /* NULL in a CPU slot */
    lcz_staging in_staging, out_staging;
    lcz_buffer table;          /* the coder's own notes on each chunk */
    lcz_codec_options options; /* for encoding; a writer's hints may change from batch to batch */
    int64_t base_offset;       /* for the same: where its first byte stands in the base */

    const uint8_t *in; /* staging, or the caller's memory */
    uint8_t *out;
    size_t in_size, out_size;
    bool unloaded; /* the input is still in the file, at `file_offset` */
    uint64_t file_offset;
    bool alone; /* no other work is in sight, so the calling thread does this itself */

    size_t gpu_bytes;
    bool complete;
    lcz_gpu_status gpu_status;
    lcz_gpu_report gpu_report;

    _Atomic unsigned running_parts;
    bool idle;
    unsigned part_count, part_limit;
    lcz_part parts[];
};

lcz_slot *lcz_slot_create(lcz_job *job, lcz_gpu *gpu);
void lcz_slot_destroy(lcz_slot *slot);

/* Empties the slot for a batch of up to `part_limit` parts. */
void lcz_slot_reset(lcz_slot *slot, unsigned part_limit);
lcz_part *lcz_slot_add_part(lcz_slot *slot, size_t in_offset, size_t out_offset);

/* Returns room for `size` bytes, at most LCZ_PART_BYTES for each part allowed, or NULL. */
uint8_t *lcz_slot_stage(lcz_slot *slot, lcz_staging *staging, size_t size);

/* Each starts phases, after which the slot becomes idle. */
void lcz_slot_code(lcz_slot *slot);
void lcz_slot_store(lcz_slot *slot);

#endif
