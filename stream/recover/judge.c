/* Decides which stream each run belongs to. The hard part is an lcz file in a stream's data: where
 * the chunk around it is damaged, its structures show, and are as valid as any. What gives it away
 * is a *witness*: a later run that resumes another stream, which lacks enough bytes to hold it. */
#include "stream/recover/judge.h"

#include "stream/amounts.h"

/* Zeros, in the short form. */
enum { LEAST_STREAM_BYTES = LCZ_SHORT_HEAD_BYTES + LCZ_SHORT_TAIL_BYTES };

static bool is_adjacent(const lcz_trail *trail, const lcz_run *run) {
    return run->start == trail->claim;
}

static bool has_tag(const lcz_run *run, uint32_t tag) {
    return run->tagged && run->tag == tag;
}

static size_t witness_count(const lcz_look_ahead *ahead) {
    return lcz_at_most(ahead->resumptions.count, LCZ_MOST_WITNESSES);
}

/* Whether the stream has had any of the run's chunks, the damaged one at its end aside. */
static bool repeats(const lcz_trail *trail, const lcz_run *run) {
    return lcz_coverage_within(&trail->seen, (lcz_positions){run->position, run->end_position}) > 0;
}

/* Whether a run with the stream's tag has only what the stream lacks. */
static bool is_missed(const lcz_trail *trail, const lcz_run *run) {
    if ((run->opens && trail->opened) || repeats(trail, run))
        return false;
    if (trail->closed)
        return !run->closes && run->claim_position <= trail->size;
    return !run->closes || run->end_position >= trail->top;
}

/* The same for it and all that go on from it in the look-ahead, as when parts of a file have
 * changed places. Another stream with the same tag would soon repeat something. */
static bool is_displaced(const lcz_trail *trail, const lcz_run *run, const lcz_look_ahead *ahead) {
    if (!is_missed(trail, run))
        return false;
    for (size_t i = 0; i < witness_count(ahead); i++) {
        const lcz_run *later = lcz_run_queue_at(&ahead->resumptions, i);
        if (later->opened_at > run->start)
            break;
        if (later->tag == trail->tag && !is_missed(trail, later))
            return false;
    }
    return true;
}

/* Either a part of the stream stands twice, or the stream's end was lost with the start of another.
 * What takes less damage is the likelier. Unreadable bytes before the run speak for the second. */
static bool starts_over(const lcz_trail *trail, const lcz_run *run) {
    uint64_t repeated =
        lcz_coverage_within(&trail->seen, (lcz_positions){run->position, UINT64_MAX});
    uint64_t lost =
        run->position + (run->end_position > trail->top ? run->end_position - trail->top : 0);
    return repeated + (run->start - trail->end) >= lost;
}

/* Whether it starts where a closed stream lacks chunks, before some that it has. */
static bool starts_in_gap(const lcz_trail *trail, const lcz_run *run) {
    return run->claim_position <= trail->size &&
           lcz_coverage_within(&trail->seen, (lcz_positions){run->position, UINT64_MAX}) &&
           !lcz_coverage_within(&trail->seen, (lcz_positions){run->position, run->position + 1});
}

static bool leaves_stream(const lcz_trail *trail, const lcz_run *run, const lcz_look_ahead *ahead) {
    if (!trail->begun)
        return true;
    if (!run->tagged)
        return run->opens || (run->closes && (trail->tagged || trail->closed));
    if (!trail->tagged)
        return run->opens || trail->closed;
    if (run->tag != trail->tag)
        return true;
    /* Equal tags may still be two streams, as in `cat a.lcz a.lcz`. */
    if (run->closes && run->end_position < trail->top)
        return true;
    if (is_displaced(trail, run, ahead))
        return false;
    if (run->opens || (trail->closed && !starts_in_gap(trail, run)))
        return true;
    bool goes_back = !is_adjacent(trail, run) && run->position < trail->end_position;
    return (trail->closed || goes_back) && starts_over(trail, run);
}

/* Whether it only repeats an earlier part, and the stream then goes on beyond where it had got. */
static bool is_copy(const lcz_trail *trail, const lcz_run *run, const lcz_look_ahead *ahead) {
    if (!trail->tagged || trail->closed || run->closes || !has_tag(run, trail->tag) ||
        run->end_position > trail->end_position)
        return false;
    for (size_t i = 0; i < witness_count(ahead); i++) {
        const lcz_run *later = lcz_run_queue_at(&ahead->resumptions, i);
        if (later->tag == trail->tag)
            return later->opened_at <= run->start && later->position > trail->claim_position;
    }
    return false;
}

/* After a chunk that was cut short comes either the rest of its payload or, if something was
 * appended, a new stream. Only the latter goes on past the chunk's end, or ends with the input. */
static bool lies_in_claim(lcz_trail *trail, const lcz_run *run, const lcz_look_ahead *ahead) {
    if (run->start >= trail->claim)
        return false;
    if (run->start < trail->hidden_until)
        return true;
    bool closed = run->closes;
    for (size_t i = 0; i < ahead->runs.count && run->end <= trail->claim; i++) {
        const lcz_run *next = lcz_run_queue_at(&ahead->runs, i);
        if (next->start != run->end)
            break;
        closed = next->closes || (closed && !next->tagged && !next->opens);
        run = next;
    }
    bool ends_input = closed && lcz_window_is_input_end(ahead->scanner.window, run->end);
    if (run->end > trail->claim || (ends_input && run->end < trail->claim))
        return false;
    trail->hidden_until = run->end;
    return true;
}

typedef struct {
    uint64_t until, weight;
    bool closes;
} presence;

/* How a stream shows in the look-ahead, from one of its runs on. That one may stand too early, so
 * those that belong before it count too, until another stream ends and a third may begin. */
static presence presence_from(const lcz_run *first, const lcz_look_ahead *ahead) {
    presence sum = {first->claim, first->claim - first->start, first->closes};
    uint64_t position = first->end_position;
    bool other_closed = false;
    for (size_t i = 0; first->tagged && i < witness_count(ahead); i++) {
        const lcz_run *run = lcz_run_queue_at(&ahead->resumptions, i);
        other_closed |= run->start > first->start && run->tag != first->tag && run->closes;
        if (run->start <= first->start || run->tag != first->tag)
            continue;
        bool is_earlier = run->end_position < first->position && !other_closed;
        if (run->opened_at > first->start ||
            (!is_earlier && (sum.closes || run->position < position)))
            break; /* another stream with the same tag */
        position = run->end_position;
        sum = (presence){run->claim, sum.weight + (run->claim - run->start), run->closes};
    }
    return sum;
}

/* Where two streams take turns, each seems to lie in the gaps of the other. The outer one ends
 * last, and failing that, more of it is in view. */
static bool prevails(const lcz_run *witness, const lcz_run *run, const lcz_look_ahead *ahead) {
    presence theirs = presence_from(witness, ahead), ours = presence_from(run, ahead);
    if (ours.until <= witness->start || lcz_run_is_long(witness))
        return true;
    if (theirs.until > ours.until ? theirs.closes : ours.closes)
        return theirs.until > ours.until;
    return theirs.weight > ours.weight;
}

static uint64_t bytes_between(const lcz_run *run, const lcz_run *witness) {
    return witness->bytes_before - run->bytes_before;
}

/* Whether the input from `offset` to the witness is just as long as a stored payload with all from
 * `position` to the witness. */
static bool fits_exactly(uint64_t offset, uint64_t position, const lcz_run *witness) {
    return witness->position > position && witness->position - position <= LCZ_CHUNK_MAX_BYTES &&
           witness->start == offset + lcz_padded_size((uint32_t)(witness->position - position));
}

static bool shows_current_stream_around(const lcz_trail *trail, const lcz_run *run,
                                        const lcz_run *witness, const lcz_look_ahead *ahead) {
    if (witness->position >= trail->end_position + bytes_between(run, witness))
        return true;
    return !has_tag(run, trail->tag) && prevails(witness, run, ahead);
}

static bool shows_new_stream_around(const lcz_trail *trail, const lcz_run *run,
                                    const lcz_run *witness, const lcz_look_ahead *ahead) {
    if (lcz_run_is_long(run) || (witness->footed && witness->frame_start == witness->previous_end))
        return false;
    /* A stream that opens just where one is due is real, unless exactly the two headers before it
     * were cut out. */
    if (run->opens && is_adjacent(trail, run) && (trail->closed || !trail->begun))
        return fits_exactly(run->start, 0, witness);
    /* Damaged chunks take room too, but bytes may have been inserted in them. */
    return witness->position >= bytes_between(run, witness) &&
           witness->position >= (witness->claimed_before - run->claimed_before) / 2 &&
           !has_tag(run, witness->tag) && prevails(witness, run, ahead);
}

static bool has_witness(const lcz_trail *trail, const lcz_run *run, const lcz_look_ahead *ahead) {
    for (size_t i = 0; i < witness_count(ahead); i++) {
        const lcz_run *witness = lcz_run_queue_at(&ahead->resumptions, i);
        if (witness->kin_until > run->start)
            continue; /* its stream has shown since */
        if (trail->tagged && !trail->closed && witness->tag == trail->tag
                ? shows_current_stream_around(trail, run, witness, ahead)
                : shows_new_stream_around(trail, run, witness, ahead))
            return true;
    }
    return false;
}

/* Whether the chunk that is due after the damaged one stands just where it should. */
static bool has_successor_in_place(const lcz_trail *trail, const lcz_look_ahead *ahead) {
    lcz_structure next;
    return lcz_structure_at(ahead->scanner.window, trail->claim, &next) &&
           next.kind == LCZ_STRUCTURE_CHUNK && next.header.tag == trail->tag &&
           next.header.position == trail->claim_position;
}

/* This does not rest on the run's tag, which is the stream's if both start with equal chunks. */
static bool lies_in_one_lost_chunk(const lcz_trail *trail, const lcz_run *run,
                                   const lcz_look_ahead *ahead) {
    if (!trail->tagged || trail->closed || is_adjacent(trail, run))
        return false;
    if (run->end <= trail->claim && has_successor_in_place(trail, ahead))
        return true;
    for (size_t i = 0; i < witness_count(ahead); i++) {
        const lcz_run *witness = lcz_run_queue_at(&ahead->resumptions, i);
        if (witness->tag == trail->tag &&
            (trail->claim == trail->end || witness->position == trail->claim_position) &&
            fits_exactly(trail->end + LCZ_CHUNK_HEADER_BYTES, trail->end_position, witness))
            return true;
    }
    return false;
}

lcz_run_role lcz_judge(lcz_trail *trail, const lcz_run *run, const lcz_look_ahead *ahead) {
    bool attached = trail->begun && is_adjacent(trail, run);
    if (run->follows && attached)
        return LCZ_RUN_GOES_ON;
    if (!run->tagged && !run->opens && !run->closes)
        return attached ? LCZ_RUN_GOES_ON : LCZ_RUN_STRAY;
    bool leaves = leaves_stream(trail, run, ahead);
    if (lies_in_one_lost_chunk(trail, run, ahead) ||
        (leaves && (is_copy(trail, run, ahead) || lies_in_claim(trail, run, ahead))) ||
        ((leaves || !trail->tagged) && has_witness(trail, run, ahead)))
        return LCZ_RUN_STRAY;
    return leaves ? LCZ_RUN_STARTS_STREAM : LCZ_RUN_GOES_ON;
}

static void follow_positions(lcz_trail *trail, const lcz_run *run) {
    trail->tagged = true;
    trail->tag = run->tag;
    trail->end_position = run->end_position;
    trail->claim_position = run->claim_position;
    lcz_coverage_add(&trail->seen, (lcz_positions){run->position, run->end_position});
}

void lcz_trail_extend(lcz_trail *trail, const lcz_run *run, lcz_run_role role) {
    if (role == LCZ_RUN_STARTS_STREAM)
        *trail = (lcz_trail){.previous_end = trail->claim, .start = run->start};
    bool in_place = trail->begun && is_adjacent(trail, run);
    if (run->tagged)
        follow_positions(trail, run);
    else
        trail->end_position = trail->claim_position;
    if ((in_place || run->end > run->start) && trail->end_position > trail->top)
        trail->top = trail->end_position;
    trail->begun = true;
    trail->opened |= run->opens;
    trail->end = run->end;
    trail->claim = run->claim;
    if (run->closes) {
        trail->closed = true;
        trail->size = run->claim_position;
        trail->digest = run->digest;
    }
}

bool lcz_trail_has_room_for_stream(const lcz_trail *trail, const lcz_run *run) {
    uint64_t own_start =
        run->tagged && !run->opens
            ? run->position + lcz_container_overhead(run->position, LCZ_CHUNK_LOG_MIN)
            : 0;
    return run->start > trail->claim && run->start - trail->claim >= own_start + LEAST_STREAM_BYTES;
}

bool lcz_trail_had_room_for_stream(const lcz_trail *trail, const lcz_run *run) {
    return run->stream_start >= trail->previous_end + LEAST_STREAM_BYTES &&
           run->stream_start <= trail->start;
}
