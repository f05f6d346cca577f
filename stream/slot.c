/* A slot's memory, and the chain of tasks that takes a batch through its phases. */
#include "stream/slot.h"

#include "stream/descriptor.h"

enum { SMALL_STAGING_BYTES = 64 << 10 };

lcz_slot *lcz_slot_create(lcz_job *job, lcz_gpu *gpu) {
    lcz_slot *slot = lcz_new(sizeof *slot + (gpu ? LCZ_SLOT_MAX_PARTS : 1) * sizeof(lcz_part));
    if (slot) {
        slot->job = job;
        slot->gpu = gpu;
    }
    return slot;
}

void lcz_slot_destroy(lcz_slot *slot) {
    lcz_staging_free(&slot->in_staging, slot->gpu);
    lcz_staging_free(&slot->out_staging, slot->gpu);
    lcz_buffer_free(&slot->table);
    lcz_delete(slot);
}

uint8_t *lcz_slot_stage(lcz_slot *slot, lcz_staging *staging, size_t size) {
    if (staging->bytes.data && size <= staging->bytes.capacity)
        return staging->bytes.data;
    lcz_staging_free(staging, slot->gpu);
    /* Two sizes only: small work stays cheap, and large work pins its memory once. */
    size = size <= SMALL_STAGING_BYTES ? SMALL_STAGING_BYTES
                                       : (size_t)slot->part_limit * LCZ_PART_BYTES;
    return lcz_staging_create(staging, size, slot->gpu != NULL);
}

void lcz_slot_reset(lcz_slot *slot, unsigned part_limit) {
    slot->in_size = slot->out_size = slot->gpu_bytes = 0;
    slot->unloaded = slot->alone = slot->complete = false;
    slot->gpu_status.code = LCZ_GPU_OK;
    slot->gpu_report.size = 0;
    slot->part_count = 0;
    slot->part_limit = part_limit;
}

lcz_part *lcz_slot_add_part(lcz_slot *slot, size_t in_offset, size_t out_offset) {
    lcz_part *part = &slot->parts[slot->part_count++];
    *part = (lcz_part){.slot = slot, .in_offset = in_offset, .out_offset = out_offset};
    return part;
}

static void become_idle(lcz_slot *slot) {
    lcz_job *job = slot->job;
    lcz_lock_take(&job->lock);
    slot->idle = true;
    lcz_lock_release(&job->lock);
    lcz_condition_wake_one(&job->slot_idle);
}

/* The slot may be reused as soon as its last part has been handed over. */
static void run_parts(lcz_slot *slot, void (*run)(lcz_task *, lcz_worker *)) {
    unsigned count = slot->part_count;
    lcz_pool *workers = slot->job->workers;
    bool alone = slot->alone;
    slot->running_parts = count;
    for (unsigned i = 0; i < count; i++) {
        slot->parts[i].task.run = run;
        (alone ? lcz_pool_run_here : lcz_pool_submit)(workers, &slot->parts[i].task);
    }
}

static bool is_last_to_finish(lcz_part *part) {
    return --part->slot->running_parts == 0;
}

static void load(lcz_part *part) {
    lcz_slot *slot = part->slot;
    if (!slot->unloaded || slot->job->abandoned)
        return;
    if (!lcz_descriptor_pread(slot->job->in_fd, slot->in_staging.bytes.data + part->in_offset,
                              part->in_size, slot->file_offset + part->in_offset, &part->error))
        part->out_size = 0;
}

/* Records on their way to the caller's memory wait in staging until their place is known. With
 * many threads that detour would fill the memory bus, so it keeps to the caches: such a slot is
 * stored before other work, and the worker that stored it codes into the same buffer next. */
static bool stages_for_memory(const lcz_slot *slot) {
    return !slot->gpu && slot->job->output->kind == LCZ_OUTPUT_MEMORY &&
           slot->out == slot->out_staging.bytes.data;
}

static void trade_staging(lcz_slot *slot, lcz_worker *worker) {
    lcz_buffer warm = worker->warm;
    worker->warm = slot->out_staging.bytes;
    slot->out_staging.bytes = warm;
    slot->out = warm.data;
}

static void cpu_phase(lcz_task *task, lcz_worker *worker) {
    lcz_part *part = (lcz_part *)task;
    lcz_slot *slot = part->slot;
    if (!slot->gpu)
        load(part);
    if (stages_for_memory(slot) && worker->warm.capacity >= slot->out_size)
        trade_staging(slot, worker);
    if (!part->error.status && !slot->job->abandoned)
        slot->job->coding->on_cpu(slot->job->coder, part, worker);
    if (is_last_to_finish(part))
        become_idle(slot);
}

static bool is_loaded(const lcz_slot *slot) {
    for (unsigned i = 0; i < slot->part_count; i++)
        if (slot->parts[i].error.status)
            return false;
    return !slot->job->abandoned;
}

static lcz_gpu_status code_on_gpu(lcz_slot *slot, lcz_worker *lane) {
    if (!lane->gpu_slot) {
        lcz_gpu_slot *created = NULL;
        lcz_gpu_status status = lcz_gpu_slot_create(slot->gpu, &created);
        if (status.code)
            return status;
        lane->gpu_slot = created;
    }
    return slot->job->coding->on_gpu(slot->job->coder, slot, lane->gpu_slot);
}

static void gpu_phase(lcz_task *task, lcz_worker *lane) {
    lcz_slot *slot = (lcz_slot *)task;
    if (is_loaded(slot))
        slot->gpu_status = code_on_gpu(slot, lane);
    if (!slot->gpu_bytes)
        lcz_forecast_end(&slot->job->forecast);
    bool fatal = slot->gpu_status.code && slot->job->accelerator->device == LCZ_DEVICE_GPU;
    if (slot->complete || fatal)
        become_idle(slot);
    else
        run_parts(slot, cpu_phase);
}

static void start_gpu_phase(lcz_slot *slot) {
    slot->task.run = gpu_phase;
    lcz_pool_submit(&slot->job->accelerator->lanes, &slot->task);
}

static void load_phase(lcz_task *task, lcz_worker *worker) {
    (void)worker;
    lcz_part *part = (lcz_part *)task;
    lcz_slot *slot = part->slot;
    load(part);
    if (is_last_to_finish(part))
        start_gpu_phase(slot);
}

void lcz_slot_code(lcz_slot *slot) {
    slot->idle = false;
    if (!slot->gpu)
        run_parts(slot, cpu_phase);
    else if (slot->unloaded)
        run_parts(slot, load_phase);
    else
        start_gpu_phase(slot);
}

static void store_phase(lcz_task *task, lcz_worker *worker) {
    lcz_part *part = (lcz_part *)task;
    lcz_slot *slot = part->slot;
    if (part->unstored)
        lcz_output_store(slot->job->output, slot->out + part->out_offset, part->out_size,
                         part->destination, &part->error);
    if (stages_for_memory(slot))
        trade_staging(slot, worker);
    if (is_last_to_finish(part))
        become_idle(slot);
}

void lcz_slot_store(lcz_slot *slot) {
    slot->idle = false;
    slot->parts[0].task.urgent = stages_for_memory(slot);
    run_parts(slot, store_phase);
}
