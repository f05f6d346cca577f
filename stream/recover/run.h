/* A run: structures that stand back to back, and follow each other as in one undamaged stream.
 * Offsets count bytes of the input, and positions the original bytes of a stream. */
#ifndef LCZ_STREAM_RECOVER_RUN_H
#define LCZ_STREAM_RECOVER_RUN_H

#include "stream/recover/structure.h"
#include "stream/worker.h"

typedef struct {
    uint64_t start, end;
    uint64_t claim; /* where the damaged chunk or record at `end` should end; else `end` */
    uint64_t position, end_position, claim_position; /* at those three, if it is `tagged` */
    uint64_t frame_start;  /* where its first footer puts the start of that frame */
    uint64_t stream_start; /* the same if that frame is its stream's first, or 0 */
    uint64_t digest;       /* of the stream, if it `closes` */
    uint32_t tag;
    lcz_frame_header frame; /* if it is `headed` */
    bool is_short;          /* it is a stream of the short form, which is `headed` too */
    bool tagged;            /* it has a chunk, or a footer that follows one */
    bool headed;            /* it starts with a frame header */
    bool footed;            /* it has a footer */
    bool opens, closes;     /* it has the first header, the last footer of its stream */
    bool leads, follows;    /* it was parted from the next, the one before, only for its length */

    /* The look-ahead adds these. */
    uint64_t bytes_before;   /* in all earlier runs */
    uint64_t claimed_before; /* the same, with what they claim before the next starts */
    uint64_t previous_end;   /* of the run before it */
    uint64_t kin_until;      /* past the start of the last unclosed run with its tag, or 0 */
    uint64_t opened_at;      /* the start of the run that opens its stream, or 0 */
} lcz_run;

typedef struct {
    lcz_window *window;
    lcz_worker *worker;
    uint64_t offset; /* all before it has been scanned */
    uint64_t wasted; /* bytes checked in vain */
} lcz_run_scanner;

/* Finds the run after `last` if it starts before `limit`. A failure sets the window's error. */
bool lcz_run_scan(lcz_run_scanner *scanner, const lcz_run *last, uint64_t limit, lcz_run *run);

/* Whether a chunk's payload could not hold it. */
static inline bool lcz_run_is_long(const lcz_run *run) {
    return run->end - run->start > LCZ_CHUNK_MAX_BYTES;
}

/* Whether it takes up a stream after a break. An undamaged input has no such run. */
static inline bool lcz_run_resumes(const lcz_run *run) {
    return run->tagged && !run->opens && !run->follows;
}

#endif
