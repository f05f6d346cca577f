/* Decides which stream each run belongs to. docs/recovery.md gives the rules in words. */
#ifndef LCZ_STREAM_RECOVER_JUDGE_H
#define LCZ_STREAM_RECOVER_JUDGE_H

#include "stream/recover/coverage.h"
#include "stream/recover/look_ahead.h"

typedef enum {
    LCZ_RUN_STRAY, /* a part of a stream's data, or of no stream that can be placed */
    LCZ_RUN_GOES_ON,
    LCZ_RUN_STARTS_STREAM,
} lcz_run_role;

/* What the runs that were accepted show of the current stream. */
typedef struct {
    bool begun, tagged, opened, closed;
    uint32_t tag;
    lcz_coverage seen;
    uint64_t top;          /* the furthest position, but for that of a lone header */
    uint64_t size, digest; /* if it is `closed` */
    uint64_t end_position, claim_position; /* of the last run that had any */
    uint64_t end, claim;                   /* of the last run */
    uint64_t hidden_until;                 /* runs before this offset lie in the last one's claim */
    uint64_t previous_end, start;          /* of the stream before it, and of its own first run */
} lcz_trail;

/* `run` was just taken from `ahead`. */
lcz_run_role lcz_judge(lcz_trail *trail, const lcz_run *run, const lcz_look_ahead *ahead);

void lcz_trail_extend(lcz_trail *trail, const lcz_run *run, lcz_run_role role);

/* Whether a whole stream could have been lost before a run that starts one, or before the end of
 * the input, which is then given as an empty run. */
bool lcz_trail_has_room_for_stream(const lcz_trail *trail, const lcz_run *run);

/* The same before the current stream, by the footer in a run that was just added to it. */
bool lcz_trail_had_room_for_stream(const lcz_trail *trail, const lcz_run *run);

#endif
