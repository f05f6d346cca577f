/* lcz_cuda_read: several threads, the caller's among them, take turns to cut a batch off the
 * ranges, and each takes its own to the device. None waits for another. */
#include <stdlib.h>

#include "os/threads.h"
#include "stream/amounts.h"
#include "stream/context.h"
#include "stream/cpu_count.h"
#include "stream/device/courier.h"

enum {
    MAX_READERS = 16, /* so many copy from the page cache faster than the link takes it */
    BATCHES_EACH = 4, /* so that the threads end together */
    LEAST_BATCH_BYTES = 1 << 20,
    MOST_BATCH_BYTES = 8 << 20,
};

typedef struct {
    lcz_context *context;
    lcz_lock lock; /* guards all below */
    lcz_condition ended;
    lcz_range_cutter cutter;
    size_t batch_bytes, full_batch_bytes;
    unsigned running;
    lcz_totals totals;
    uint64_t gpu_bytes;
    lcz_error error;
} reading;

typedef struct {
    lcz_task task;
    reading *job;
    bool is_caller;
    lcz_courier courier;
} reader;

typedef struct lcz_loader {
    int owner;
    int ordinal;
    int64_t asked_threads, asked_memory;
    lcz_gpu *gpu;
    lcz_pool helpers;
    unsigned reader_count;
    reader readers[MAX_READERS];
} loader;

/* Neither threads nor CUDA survive a fork, so a child leaves what they held alone. */
static void destroy_loader(loader *self) {
    if (self->owner == lcz_os_process()) {
        lcz_pool_stop(&self->helpers);
        lcz_pool_destroy(&self->helpers);
        for (unsigned i = 0; i < self->reader_count; i++)
            lcz_courier_free(&self->readers[i].courier);
        lcz_gpu_close(self->gpu);
    }
    lcz_delete(self);
}

static loader *create_loader(const lcz_params *params, int ordinal, lcz_error *error) {
    loader *self = lcz_new(sizeof *self);
    if (!self) {
        lcz_fail_memory(error);
        return NULL;
    }
    const lcz_gpu_status status = lcz_gpu_open(ordinal, &self->gpu);
    if (status.code) {
        lcz_error_set(error, LCZ_ERROR_NO_GPU, "cannot use gpu:%d: %s", ordinal, status.reason);
        lcz_delete(self);
        return NULL;
    }
    self->owner = lcz_os_process();
    self->ordinal = ordinal;
    self->asked_threads = params->threads;
    self->asked_memory = params->memory;
    size_t count = lcz_at_most(lcz_thread_count((unsigned)params->threads), MAX_READERS);
    if (params->memory)
        count = lcz_at_most((uint64_t)params->memory / LCZ_COURIER_PINNED_BYTES, count);
    self->reader_count = (unsigned)lcz_at_least(count, 1);
    lcz_pool_init(&self->helpers, self->reader_count - 1);
    for (unsigned i = 0; i < self->reader_count; i++)
        self->readers[i] = (reader){.is_caller = i == 0, .courier.gpu = self->gpu};
    return self;
}

static loader *loader_of(lcz_context *context) {
    const lcz_params *params = &context->params;
    const int ordinal = lcz_current_gpu();
    loader *kept = context->loader;
    if (kept && kept->owner == lcz_os_process() && kept->ordinal == ordinal &&
        kept->asked_threads == params->threads && kept->asked_memory == params->memory)
        return kept;
    if (kept)
        destroy_loader(kept);
    context->destroy_loader = destroy_loader;
    return context->loader = create_loader(params, ordinal, &context->error);
}

/* The link idles until a batch is read, so they start small and grow. */
static bool take_batch(reading *job, uint8_t *scratch, lcz_read_batch *batch, lcz_error *error) {
    lcz_lock_take(&job->lock);
    const bool taken = !job->error.status && job->cutter.next < job->cutter.end &&
                       lcz_cut_batch(&job->cutter, job->batch_bytes, scratch, batch, error);
    job->batch_bytes = lcz_at_most(job->batch_bytes + job->batch_bytes / 8, job->full_batch_bytes);
    lcz_lock_release(&job->lock);
    return taken;
}

/* The progress handler may look at the context, so only the calling thread changes that. */
static void publish(const reading *job) {
    job->context->totals = job->totals;
    job->context->ring.gpu_bytes = job->gpu_bytes;
}

static bool send_batch(reader *self, const lcz_read_batch *batch, lcz_worker *worker,
                       lcz_error *error) {
    reading *job = self->job;
    lcz_seekable *seekable = job->cutter.seekable;
    uint64_t gpu_bytes = 0;
    if (!lcz_courier_send(&self->courier, seekable, worker, &gpu_bytes, error))
        return false;
    seekable->cache.chunks_decoded += batch->work.chunk_count;
    lcz_lock_take(&job->lock);
    job->totals.original_bytes += batch->wanted_bytes;
    job->totals.compressed_bytes += batch->work.record_bytes;
    job->totals.chunks += batch->work.chunk_count;
    job->gpu_bytes += gpu_bytes;
    if (self->is_caller)
        publish(job);
    lcz_lock_release(&job->lock);
    return !self->is_caller || lcz_progress_report(&job->context->progress, error);
}

static void run_reader(lcz_task *task, lcz_worker *worker) {
    reader *self = (reader *)task;
    reading *job = self->job;
    lcz_error error = {0};
    lcz_read_batch *batch = NULL;
    while ((batch = lcz_courier_next(&self->courier, &error)) &&
           take_batch(job, self->courier.scratch, batch, &error) &&
           send_batch(self, batch, worker, &error)) {
    }
    lcz_courier_rest(&self->courier, &error);
    lcz_lock_take(&job->lock);
    if (error.status)
        lcz_fail_with(&job->error, &error);
    if (--job->running == 0)
        lcz_condition_wake_one(&job->ended);
    lcz_lock_release(&job->lock);
}

static void run_readers(loader *self, reading *job, unsigned count) {
    lcz_lock_init(&job->lock);
    lcz_condition_init(&job->ended);
    job->running = count;
    unsigned refused = 0;
    for (unsigned i = 0; i < count; i++) {
        self->readers[i].task.run = run_reader;
        self->readers[i].job = job;
        refused += i > 0 && !lcz_pool_offer(&self->helpers, &self->readers[i].task);
    }
    lcz_pool_run_here(&self->helpers, &self->readers[0].task);
    lcz_lock_take(&job->lock);
    for (job->running -= refused; job->running > 0;)
        lcz_condition_wait(&job->ended, &job->lock);
    lcz_lock_release(&job->lock);
    lcz_condition_destroy(&job->ended);
    lcz_lock_destroy(&job->lock);
}

static void read_ranges(loader *self, lcz_context *context, lcz_range_cutter cutter) {
    uint64_t total = 0;
    for (const lcz_cuda_range *range = cutter.next; range < cutter.end; range++)
        total += range->size;
    size_t count = lcz_at_most(total / LEAST_BATCH_BYTES + 1, self->reader_count);
    if (cutter.seekable->cache.asked_threads)
        count = lcz_at_most(cutter.seekable->cache.asked_threads, count);
    const size_t full = lcz_at_least(lcz_at_most(total / count / BATCHES_EACH, MOST_BATCH_BYTES),
                                     LEAST_BATCH_BYTES);
    /* A lone thread may be reading a remote file, where each read is a request. */
    reading job = {.context = context,
                   .cutter = cutter,
                   .batch_bytes = count == 1 ? MOST_BATCH_BYTES : LEAST_BATCH_BYTES,
                   .full_batch_bytes = count == 1 ? MOST_BATCH_BYTES : full};
    run_readers(self, &job, (unsigned)count);
    publish(&job);
    context->error = job.error;
}

static int by_offset(const void *left, const void *right) {
    const lcz_cuda_range *a = left, *b = right;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

/* Copies the ranges that are not empty, in the file's order, so that neighbours share chunks. */
static bool list_ranges(lcz_range_cutter *cutter, lcz_buffer *list, const lcz_cuda_range *ranges,
                        size_t count, lcz_error *error) {
    const uint64_t size = lcz_seekable_size(cutter->seekable);
    if (!lcz_buffer_reserve(list, (count + 1) * sizeof *ranges))
        return lcz_fail_memory(error);
    cutter->next = cutter->end = (lcz_cuda_range *)list->data;
    for (size_t i = 0; i < count; i++) {
        const lcz_cuda_range range = ranges[i];
        if (range.offset > size || range.size > size - range.offset)
            return lcz_fail(error, LCZ_ERROR_ARGUMENT,
                            "%zu bytes at offset %" PRIu64 " pass the end of the data, at %" PRIu64,
                            range.size, range.offset, size);
        if (range.size > 0 && !range.dst)
            return lcz_fail(error, LCZ_ERROR_ARGUMENT, "range %zu has a null destination", i);
        if (range.size > 0)
            *cutter->end++ = range;
    }
    qsort(cutter->next, (size_t)(cutter->end - cutter->next), sizeof *ranges, by_offset);
    return true;
}

lcz_status lcz_cuda_read(lcz_context *context, lcz_seekable *seekable, const lcz_cuda_range *ranges,
                         size_t count, void *stream) {
    const bool are_valid = seekable && (ranges || !count) && count < SIZE_MAX / sizeof *ranges;
    const lcz_status status = lcz_context_enter(&context, are_valid);
    if (status)
        return status;
    lcz_seekable_recover_from_fork(seekable);
    lcz_range_cutter cutter = {.seekable = seekable};
    lcz_buffer list = {0};
    if (list_ranges(&cutter, &list, ranges, count, &context->error) && loader_of(context) &&
        lcz_check_gpu(lcz_await_stream(context->loader->gpu, stream), &context->error))
        read_ranges(context->loader, context, cutter);
    lcz_buffer_free(&list);
    return lcz_context_leave(context);
}
