/* The run that is to be judged next, and those that follow within a bounded look-ahead. */
#ifndef LCZ_STREAM_RECOVER_LOOK_AHEAD_H
#define LCZ_STREAM_RECOVER_LOOK_AHEAD_H

#include "stream/recover/run.h"

/* A verdict on a run rests on at most this many others, which bounds its cost. */
enum { LCZ_MOST_WITNESSES = 64 };

typedef struct {
    lcz_buffer memory;
    size_t first, count;
} lcz_run_queue;

typedef struct {
    lcz_run_scanner scanner;
    lcz_run_queue runs;
    lcz_run_queue resumptions; /* those of them for which lcz_run_resumes holds */
    lcz_run last;              /* the one added last */
} lcz_look_ahead;

static inline const lcz_run *lcz_run_queue_at(const lcz_run_queue *queue, size_t i) {
    return (const lcz_run *)queue->memory.data + queue->first + i;
}

/* Scans far enough to judge the first run. If there is none, it scans only a stretch, which the
 * caller can then release. Fails with the window's error. */
bool lcz_look_ahead_advance(lcz_look_ahead *ahead);

/* Takes the first run out. There must be one. */
lcz_run lcz_look_ahead_take(lcz_look_ahead *ahead);

void lcz_look_ahead_free(lcz_look_ahead *ahead);

#endif
