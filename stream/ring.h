/* The ring of slots. The calling thread fills slots and gets them back coded, in the same order;
 * the number of slots bounds the memory. */
#ifndef LCZ_STREAM_RING_H
#define LCZ_STREAM_RING_H

#include "stream/input.h"
#include "stream/slot.h"

typedef struct {
    lcz_slot *first, *last;
} lcz_slot_queue;

typedef struct {
    lcz_job job;
    lcz_pool workers;
    lcz_accelerator accelerator;
    lcz_slot *spare_cpu, *spare_gpu;
    lcz_slot_queue coding, storing;
    unsigned slots_in_use;

    int64_t asked_threads, asked_memory;
    unsigned threads, cpu_slots; /* 0 until there is work for a second thread */
    unsigned gpu_slots, gpu_parts;

    lcz_error *error;
    uint64_t started_at, gpu_bytes;
    lcz_pace pace;
    lcz_batch_fn on_batch;
    void *batch_user;
} lcz_ring;

/* `ring` is zeroed. Its failures go to `error`. */
void lcz_ring_init(lcz_ring *ring, lcz_error *error);
void lcz_ring_destroy(lcz_ring *ring);

/* `input` is NULL when bytes are pushed. */
bool lcz_ring_begin(lcz_ring *ring, const lcz_params *params, const lcz_coding *coding,
                    const void *coder, const lcz_input *input, lcz_output *output);

/* Drops what is still being coded, and waits for what is being stored. */
void lcz_ring_end(lcz_ring *ring);

/* A GPU's slots are not mapped in a forked child. Ask before touching one that an earlier call on a
 * writer or reader kept. False leaves the error set. */
bool lcz_ring_has_its_memory(lcz_ring *ring);

/* An empty slot; NULL if all are in use or, with the error set, if memory ran out. */
lcz_slot *lcz_ring_acquire(lcz_ring *ring);

/* Whether the calling thread would code this slot itself. `last`: it has nothing else to do. */
bool lcz_ring_codes_here(lcz_ring *ring, const lcz_slot *slot, bool last);
void lcz_ring_code(lcz_ring *ring, lcz_slot *slot, bool last);

static inline bool lcz_ring_is_busy(const lcz_ring *ring) {
    return ring->coding.first || ring->storing.first;
}

/* Returns the oldest slot if it is coded. With `wait` it first blocks until that is so or until
 * a stored slot has come free. */
lcz_slot *lcz_ring_collect(lcz_ring *ring, bool wait);

/* Gives a part its place in the output, where it is or will be stored. */
bool lcz_ring_place(lcz_ring *ring, lcz_part *part);

/* Takes a slot back, after storing the parts that were placed. */
void lcz_ring_release(lcz_ring *ring, lcz_slot *slot);

#endif
