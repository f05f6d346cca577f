/* The ring of slots: how many there are, which engine they go to, and their order. */
#include "stream/ring.h"

#include "os/clock.h"
#include "os/threads.h"
#include "stream/amounts.h"
#include "stream/cpu_count.h"

enum { PART_MEMORY = 2 * LCZ_PART_BYTES };

typedef struct {
    unsigned slots, parts, lanes;
} gpu_shape;

/* Memory keeps up with the link, and needs lanes enough to leave no gap in it, and large batches,
 * since each one stops the link for some microseconds. A file's slots spend most of their time with
 * the workers. A pipe is slower than a small ring. */
static gpu_shape gpu_shape_for(const lcz_input *input) {
    if (!input || lcz_input_is_stream(input))
        return (gpu_shape){4, 8, 4};
    return input->kind == LCZ_INPUT_MEMORY ? (gpu_shape){12, 16, 6} : (gpu_shape){14, 8, 4};
}

static void init_signalling(lcz_job *job) {
    lcz_lock_init(&job->lock);
    lcz_condition_init(&job->slot_idle);
    lcz_forecast_init(&job->forecast);
}

void lcz_ring_init(lcz_ring *ring, lcz_error *error) {
    ring->error = error;
    ring->job.workers = &ring->workers;
    ring->job.accelerator = &ring->accelerator;
    init_signalling(&ring->job);
    lcz_pool_init(&ring->workers, 0);
    lcz_accelerator_init(&ring->accelerator);
}

static void destroy_slots(lcz_slot **list) {
    while (*list) {
        lcz_slot *slot = *list;
        *list = slot->next;
        lcz_slot_destroy(slot);
    }
}

static void fail_after_fork(lcz_ring *ring) {
    lcz_error_set(ring->error, LCZ_ERROR_ARGUMENT,
                  "the process forked while threads or a GPU were at work on this stream");
}

/* The parent's threads may have left these half changed, so they are not even freed. */
static void forget_slots(lcz_ring *ring, lcz_slot_queue *queue) {
    for (; queue->first; queue->first = queue->first->next) {
        ring->slots_in_use--;
        fail_after_fork(ring);
    }
}

/* Comes before any use of the threads, for which a forked child would wait for ever. */
static void recover_from_fork(lcz_ring *ring) {
    if (lcz_accelerator_is_orphan(&ring->accelerator)) {
        lcz_accelerator_forget(&ring->accelerator);
        ring->spare_gpu = NULL;
        if (ring->slots_in_use > 0)
            fail_after_fork(ring);
    } else if (!lcz_pool_is_orphan(&ring->workers)) {
        return;
    }
    lcz_pool_adopt(&ring->workers);
    init_signalling(&ring->job);
    forget_slots(ring, &ring->coding);
    forget_slots(ring, &ring->storing);
}

bool lcz_ring_has_its_memory(lcz_ring *ring) {
    if (!lcz_accelerator_is_orphan(&ring->accelerator))
        return true;
    recover_from_fork(ring);
    return !ring->error->status;
}

void lcz_ring_destroy(lcz_ring *ring) {
    recover_from_fork(ring);
    lcz_pool_stop(&ring->workers);
    destroy_slots(&ring->spare_cpu);
    destroy_slots(&ring->spare_gpu);
    lcz_accelerator_close(&ring->accelerator);
    lcz_pool_destroy(&ring->accelerator.lanes);
    lcz_pool_destroy(&ring->workers);
    lcz_forecast_destroy(&ring->job.forecast);
    lcz_condition_destroy(&ring->job.slot_idle);
    lcz_lock_destroy(&ring->job.lock);
}

/* How many of `wanted` things, each of `parts` parts, fit the memory limit; at least one. */
static unsigned affordable(const lcz_ring *ring, unsigned wanted, unsigned parts) {
    if (!ring->asked_memory)
        return wanted;
    uint64_t fitting = (uint64_t)ring->asked_memory / PART_MEMORY / parts;
    return (unsigned)lcz_at_least(lcz_at_most(fitting, wanted), 1);
}

/* Counting CPUs reads several files, which small work should not pay for. */
static void size_cpu_side(lcz_ring *ring) {
    if (ring->threads)
        return;
    unsigned threads = lcz_thread_count((unsigned)ring->asked_threads);
    /* Slots come back in order, so the others need work while one is slow with zstd. */
    ring->cpu_slots = affordable(ring, threads == 1 ? 1 : 4 * threads, 1);
    ring->threads = (unsigned)lcz_at_most(threads, ring->cpu_slots);
    ring->workers.limit = ring->threads == 1 ? 0 : ring->threads;
}

static void apply_limits(lcz_ring *ring, const lcz_params *params) {
    if (params->threads == ring->asked_threads && params->memory == ring->asked_memory)
        return;
    ring->asked_threads = params->threads;
    ring->asked_memory = params->memory;
    if (ring->threads)
        lcz_pool_stop(&ring->workers);
    ring->threads = 0;
    destroy_slots(&ring->spare_cpu);
    destroy_slots(&ring->spare_gpu);
}

bool lcz_ring_begin(lcz_ring *ring, const lcz_params *params, const lcz_coding *coding,
                    const void *coder, const lcz_input *input, lcz_output *output) {
    recover_from_fork(ring);
    apply_limits(ring, params);
    lcz_output_open(output);
    gpu_shape shape = gpu_shape_for(input);
    ring->gpu_parts = affordable(ring, shape.parts, shape.slots);
    ring->gpu_slots = affordable(ring, shape.slots, ring->gpu_parts);
    ring->job.coding = coding;
    ring->job.coder = coder;
    ring->job.in_fd = input ? input->fd : -1;
    ring->job.output = output;
    ring->job.abandoned = false;
    ring->pace = (lcz_pace){.input_size = input ? input->size : 0};
    ring->started_at = lcz_now();
    if (lcz_accelerator_is_stale(&ring->accelerator, params)) {
        destroy_slots(&ring->spare_gpu);
        lcz_accelerator_close(&ring->accelerator);
    }
    return lcz_accelerator_begin(&ring->accelerator, params, shape.lanes, ring->error);
}

static bool has_free_slot(lcz_ring *ring) {
    if (ring->accelerator.active)
        return ring->slots_in_use < ring->gpu_slots;
    if (ring->slots_in_use == 0)
        return true;
    size_cpu_side(ring);
    return ring->slots_in_use < ring->cpu_slots;
}

lcz_slot *lcz_ring_acquire(lcz_ring *ring) {
    if (!has_free_slot(ring))
        return NULL;
    bool for_gpu = ring->accelerator.active;
    if (ring->asked_memory)
        destroy_slots(for_gpu ? &ring->spare_cpu : &ring->spare_gpu);
    lcz_slot **spare = for_gpu ? &ring->spare_gpu : &ring->spare_cpu;
    lcz_slot *slot = *spare;
    if (slot)
        *spare = slot->next;
    else
        slot = lcz_slot_create(&ring->job, for_gpu ? ring->accelerator.gpu : NULL);
    if (!slot) {
        lcz_fail_memory(ring->error);
        return NULL;
    }
    lcz_slot_reset(slot, for_gpu ? ring->gpu_parts : 1);
    ring->slots_in_use++;
    return slot;
}

/* The slot that came free last is reused first, while it is still in the cache. */
static void shelve(lcz_ring *ring, lcz_slot *slot) {
    ring->slots_in_use--;
    if (slot->gpu && slot->gpu != ring->accelerator.gpu)
        return; /* it stayed with the parent of a fork */
    lcz_slot **spare = slot->gpu ? &ring->spare_gpu : &ring->spare_cpu;
    slot->next = *spare;
    *spare = slot;
}

static void enqueue(lcz_slot_queue *queue, lcz_slot *slot) {
    slot->next = NULL;
    *(queue->first ? &queue->last->next : &queue->first) = slot;
    queue->last = slot;
}

static lcz_slot *dequeue_if_idle(lcz_slot_queue *queue) {
    lcz_slot *slot = queue->first;
    if (!slot || !slot->idle)
        return NULL;
    queue->first = slot->next;
    return slot;
}

static lcz_slot *remove_any_idle(lcz_slot_queue *queue) {
    lcz_slot *previous = NULL, *slot = queue->first;
    for (; slot && !slot->idle; slot = slot->next)
        previous = slot;
    if (!slot)
        return NULL;
    *(previous ? &previous->next : &queue->first) = slot->next;
    if (slot == queue->last)
        queue->last = previous;
    return slot;
}

bool lcz_ring_codes_here(lcz_ring *ring, const lcz_slot *slot, bool last) {
    bool solitary = !slot->gpu && !lcz_ring_is_busy(ring);
    if (solitary && last)
        return true;
    size_cpu_side(ring);
    return solitary && ring->threads == 1;
}

void lcz_ring_code(lcz_ring *ring, lcz_slot *slot, bool last) {
    recover_from_fork(ring);
    slot->alone = lcz_ring_codes_here(ring, slot, last);
    enqueue(&ring->coding, slot);
    lcz_slot_code(slot);
}

static void finish_storing(lcz_ring *ring, lcz_slot *slot) {
    for (lcz_part *part = slot->parts; part < slot->parts + slot->part_count; part++) {
        if (part->unstored && part->error.status) {
            lcz_output_lose(ring->job.output, part->destination);
            lcz_fail_with(ring->error, &part->error);
        }
    }
    shelve(ring, slot);
}

static lcz_slot *take_coded(lcz_ring *ring, bool wait) {
    recover_from_fork(ring);
    for (;;) {
        lcz_lock_take(&ring->job.lock);
        lcz_slot *stored = NULL, *coded = NULL;
        while (!(stored = remove_any_idle(&ring->storing)) &&
               !(coded = dequeue_if_idle(&ring->coding)) && wait && lcz_ring_is_busy(ring))
            lcz_condition_wait(&ring->job.slot_idle, &ring->job.lock);
        lcz_lock_release(&ring->job.lock);
        if (!stored)
            return coded;
        finish_storing(ring, stored);
        wait = false;
    }
}

static void account_for_gpu(lcz_ring *ring, const lcz_slot *slot) {
    const lcz_gpu_report *report = &slot->gpu_report;
    if (slot->gpu_status.code) {
        lcz_accelerator_give_up(&ring->accelerator, slot->gpu_status, ring->error);
        return;
    }
    ring->gpu_bytes += slot->gpu_bytes;
    if (ring->on_batch && slot->gpu_bytes)
        ring->on_batch(ring->batch_user,
                       &(lcz_batch_times){slot->gpu_bytes, report->upload.start, report->upload.end,
                                          report->kernels.end, report->download.start,
                                          report->download.end});
}

static void account_for_cpu(lcz_ring *ring, const lcz_slot *slot) {
    if (ring->accelerator.device != LCZ_DEVICE_AUTO)
        return;
    ring->pace.elapsed_ns = lcz_now() - ring->started_at;
    ring->pace.engine_ns += slot->parts[0].engine_ns;
    ring->pace.input_done += slot->in_size;
    ring->pace.threads = slot->alone ? 1 : ring->threads;
    lcz_accelerator_consider(&ring->accelerator, &ring->pace);
}

lcz_slot *lcz_ring_collect(lcz_ring *ring, bool wait) {
    lcz_slot *slot = take_coded(ring, wait);
    if (!slot)
        return NULL;
    (slot->gpu ? account_for_gpu : account_for_cpu)(ring, slot);
    if (!ring->error->status)
        return slot;
    shelve(ring, slot);
    return NULL;
}

bool lcz_ring_place(lcz_ring *ring, lcz_part *part) {
    return lcz_output_place(ring->job.output, part->slot->out + part->out_offset, part->out_size,
                            &part->unstored, &part->destination, ring->error);
}

void lcz_ring_release(lcz_ring *ring, lcz_slot *slot) {
    for (unsigned i = 0; i < slot->part_count; i++) {
        if (slot->parts[i].unstored) {
            enqueue(&ring->storing, slot);
            lcz_slot_store(slot);
            return;
        }
    }
    shelve(ring, slot);
}

void lcz_ring_end(lcz_ring *ring) {
    recover_from_fork(ring);
    ring->job.abandoned = true;
    while (lcz_ring_is_busy(ring)) {
        lcz_slot *slot = take_coded(ring, true);
        if (slot)
            shelve(ring, slot);
    }
    lcz_forecast_end(&ring->job.forecast);
}
