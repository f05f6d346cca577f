/* Keeps the runs of a bounded look-ahead. */
#include "stream/recover/look_ahead.h"

#include <string.h>

enum {
    STRETCH_BYTES = 1 << 20,
    /* A payload, a second one whose header may be lost too, and the largest index. */
    LOOK_AHEAD_BYTES = 2 * LCZ_CHUNK_MAX_BYTES + (256 << 10),
    /* As many as there can be whole streams in that. */
    MOST_RUNS = 1 << 16,
};

static bool push(lcz_run_queue *queue, const lcz_run *run) {
    if (queue->first > queue->count) {
        memmove(queue->memory.data, lcz_run_queue_at(queue, 0), queue->count * sizeof *run);
        queue->first = 0;
    }
    size_t used = (queue->first + queue->count) * sizeof *run;
    if (!lcz_buffer_grow(&queue->memory, used + sizeof *run))
        return false;
    memcpy(queue->memory.data + used, run, sizeof *run);
    queue->count++;
    return true;
}

static lcz_run pop(lcz_run_queue *queue) {
    lcz_run run = *lcz_run_queue_at(queue, 0);
    queue->first++;
    queue->count--;
    return run;
}

static void find_kin(const lcz_run_queue *runs, lcz_run *run) {
    for (size_t back = 1; back <= runs->count && back <= LCZ_MOST_WITNESSES; back++) {
        const lcz_run *other = lcz_run_queue_at(runs, runs->count - back);
        if (other->tagged && other->tag == run->tag && !other->closes) {
            run->kin_until = other->start + 1;
            run->opened_at = other->opened_at;
            return;
        }
    }
}

static bool add_next_run(lcz_look_ahead *ahead, uint64_t limit) {
    const lcz_run *last = &ahead->last;
    lcz_run run;
    if (ahead->scanner.offset >= limit || !lcz_run_scan(&ahead->scanner, last, limit, &run))
        return false;
    run.previous_end = last->end;
    run.bytes_before = last->bytes_before + (last->end - last->start);
    run.claimed_before =
        last->claimed_before + ((last->claim < run.start ? last->claim : run.start) - last->start);
    if (run.opens)
        run.opened_at = run.start;
    else if (run.tagged)
        find_kin(&ahead->runs, &run);
    ahead->last = run;
    bool resumes = lcz_run_resumes(&run);
    return (push(&ahead->runs, &run) && (!resumes || push(&ahead->resumptions, &run))) ||
           lcz_fail_memory(ahead->scanner.window->error);
}

bool lcz_look_ahead_advance(lcz_look_ahead *ahead) {
    if (ahead->runs.count > 0 || add_next_run(ahead, ahead->scanner.offset + STRETCH_BYTES)) {
        uint64_t limit = lcz_run_queue_at(&ahead->runs, 0)->end + LOOK_AHEAD_BYTES;
        for (bool more = true; more && ahead->runs.count < MOST_RUNS;)
            more = add_next_run(ahead, limit);
    }
    return !ahead->scanner.window->error->status;
}

lcz_run lcz_look_ahead_take(lcz_look_ahead *ahead) {
    lcz_run run = pop(&ahead->runs);
    if (lcz_run_resumes(&run))
        pop(&ahead->resumptions);
    return run;
}

void lcz_look_ahead_free(lcz_look_ahead *ahead) {
    lcz_buffer_free(&ahead->runs.memory);
    lcz_buffer_free(&ahead->resumptions.memory);
}
