/* Keeps the runs of a bounded look-ahead. */
#include "stream/recover/survey.h"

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
    for (size_t back = 1; back <= runs->count && back <= LCZ_SURVEY_BREADTH; back++) {
        const lcz_run *other = lcz_run_queue_at(runs, runs->count - back);
        if (other->tagged && other->tag == run->tag && !other->closes) {
            run->kin_until = other->start + 1;
            run->opened_at = other->opened_at;
            return;
        }
    }
}

static bool add_next_run(lcz_survey *survey, uint64_t limit) {
    const lcz_run *last = &survey->last;
    lcz_run run;
    if (survey->scanner.offset >= limit || !lcz_run_scan(&survey->scanner, last, limit, &run))
        return false;
    run.previous_end = last->end;
    run.bytes_before = last->bytes_before + (last->end - last->start);
    run.claimed_before =
        last->claimed_before + ((last->claim < run.start ? last->claim : run.start) - last->start);
    if (run.opens)
        run.opened_at = run.start;
    else if (run.tagged)
        find_kin(&survey->runs, &run);
    survey->last = run;
    bool resumes = lcz_run_resumes(&run);
    return (push(&survey->runs, &run) && (!resumes || push(&survey->resumptions, &run))) ||
           lcz_fail_memory(survey->scanner.window->error);
}

bool lcz_survey_advance(lcz_survey *survey) {
    if (survey->runs.count > 0 || add_next_run(survey, survey->scanner.offset + STRETCH_BYTES)) {
        uint64_t limit = lcz_run_queue_at(&survey->runs, 0)->end + LOOK_AHEAD_BYTES;
        for (bool more = true; more && survey->runs.count < MOST_RUNS;)
            more = add_next_run(survey, limit);
    }
    return !survey->scanner.window->error->status;
}

lcz_run lcz_survey_take(lcz_survey *survey) {
    lcz_run run = pop(&survey->runs);
    if (lcz_run_resumes(&run))
        pop(&survey->resumptions);
    return run;
}

void lcz_survey_free(lcz_survey *survey) {
    lcz_buffer_free(&survey->runs.memory);
    lcz_buffer_free(&survey->resumptions.memory);
}
