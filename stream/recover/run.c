/* Scans the input for runs. An intact chunk is stepped over, so what its data holds stays unseen;
 * a damaged one is searched, since bytes may have been cut out of it. */
#include "stream/recover/run.h"

#include <string.h>

enum {
    MARKER_BYTES = 4,
    /* What may be checked in vain: this much, and so many times the input. */
    FREE_WASTE_BYTES = 64 << 20,
    WASTE_FACTOR = 16,
};

static bool repeats_marker(const uint8_t *bytes, size_t size) {
    for (size_t at = MARKER_BYTES; at + MARKER_BYTES <= size; at++)
        if (memcmp(bytes + at, bytes, MARKER_BYTES) == 0)
            return true;
    return false;
}

/* Headers may stand close together and each claim a large body. Once that has cost too much, only
 * bodies without another such marker are checked. Those cannot overlap, so time stays linear. */
static bool is_worth_checking(const lcz_run_scanner *scanner, const uint8_t *bytes, size_t size) {
    return scanner->wasted <= FREE_WASTE_BYTES + WASTE_FACTOR * scanner->offset ||
           !repeats_marker(bytes, size);
}

static bool passes_payload_check(lcz_run_scanner *scanner, const lcz_chunk *chunk,
                                 const uint8_t *payload) {
    const lcz_cpu *cpu = lcz_worker_cpu(scanner->worker);
    if (!cpu)
        return lcz_fail_memory(scanner->window->error);
    return lcz_cpu_payload_check(cpu, payload, chunk->stored_size) == chunk->payload_check;
}

static bool has_intact_body(lcz_run_scanner *scanner, const lcz_structure *found) {
    if (found->kind == LCZ_STRUCTURE_FRAME_HEADER || found->kind == LCZ_STRUCTURE_TAIL)
        return true;
    if (found->kind == LCZ_STRUCTURE_SHORT_START || !lcz_window_reach(scanner->window, found->end))
        return false;
    const uint8_t *bytes = lcz_window_at(scanner->window, found->start);
    size_t size = (size_t)(found->end - found->start);
    if (!is_worth_checking(scanner, bytes, size))
        return false;
    size_t header =
        found->kind == LCZ_STRUCTURE_SHORT ? LCZ_SHORT_HEAD_BYTES : LCZ_CHUNK_HEADER_BYTES;
    bool intact = lcz_structure_is_chunk(found)
                      ? passes_payload_check(scanner, &found->header.chunk, bytes + header)
                      : lcz_skippable_is_intact(bytes, found->skippable.size);
    scanner->wasted += intact ? 0 : size;
    return intact;
}

/* Whether a structure shows its stream's tag, and a position in it. */
static bool read_place(const lcz_structure *found, uint32_t *tag, uint64_t *position) {
    if (lcz_structure_is_chunk(found)) {
        *tag = found->header.tag;
        *position = found->header.position;
        return true;
    }
    if (found->kind != LCZ_STRUCTURE_TAIL)
        return false;
    *tag = found->footer.tag;
    *position = found->footer.position + found->footer.raw_size;
    return *position > 0;
}

static bool is_short_form(const lcz_structure *found) {
    return found->kind == LCZ_STRUCTURE_SHORT || found->kind == LCZ_STRUCTURE_SHORT_START;
}

static bool may_join(const lcz_run *run, const lcz_structure *found) {
    uint32_t tag = 0;
    uint64_t position = 0;
    if (is_short_form(found))
        return false;
    if (found->kind == LCZ_STRUCTURE_FRAME_HEADER)
        return found->frame.continues;
    if (!read_place(found, &tag, &position))
        return found->kind == LCZ_STRUCTURE_SKIPPABLE || !run->tagged;
    return run->tagged ? tag == run->tag && position == run->end_position
                       : !run->opens || position == 0;
}

static void add_footer(lcz_run *run, const lcz_structure *found) {
    if (!run->footed)
        run->frame_start = found->end - found->footer.frame_size;
    if (!found->footer.continues && found->footer.frame_size <= found->end)
        run->stream_start = run->frame_start;
    run->footed = true;
    run->closes = !found->footer.continued;
    run->digest = found->footer.digest;
}

/* Returns whether the run may go on. */
static bool join(lcz_run_scanner *scanner, lcz_run *run, const lcz_structure *found) {
    if (!run->tagged && read_place(found, &run->tag, &run->position)) {
        run->tagged = true;
        run->end_position = run->position;
    }
    run->claim = found->end;
    run->claim_position =
        run->end_position + (lcz_structure_is_chunk(found) ? found->header.chunk.raw_size : 0);
    if (!has_intact_body(scanner, found)) {
        scanner->offset = found->start + MARKER_BYTES;
        return false;
    }
    scanner->offset = run->end = run->claim;
    run->end_position = run->claim_position;
    if (found->kind == LCZ_STRUCTURE_TAIL)
        add_footer(run, found);
    return !run->closes;
}

static lcz_run start_run(const lcz_run *last, const lcz_structure *first) {
    lcz_run run = {.start = first->start, .end = first->start, .follows = last->leads};
    if (run.follows) {
        run.tagged = last->tagged;
        run.tag = last->tag;
        run.position = run.end_position = last->end_position;
    }
    if (first->kind == LCZ_STRUCTURE_FRAME_HEADER) {
        run.headed = true;
        run.frame = first->frame;
        run.opens = !first->frame.continues;
    } else if (is_short_form(first)) {
        const lcz_chunk *chunk = &first->header.chunk;
        run.is_short = run.headed = run.opens = true;
        run.frame.chunk_log = lcz_chunk_log(LCZ_SHORT_MAX_BYTES);
        run.frame.gpu_decodable = !lcz_pipeline_needs_host(chunk->pipeline);
        run.closes = first->kind == LCZ_STRUCTURE_SHORT;
        run.digest = run.closes ? lcz_digest_term(chunk->raw_hash, 0) : 0;
    }
    return run;
}

bool lcz_run_scan(lcz_run_scanner *scanner, const lcz_run *last, uint64_t limit, lcz_run *run) {
    lcz_window *window = scanner->window;
    lcz_structure found;
    if (!lcz_structure_search(window, scanner->offset, limit, &found)) {
        scanner->offset = limit < lcz_window_end(window) ? limit : lcz_window_end(window);
        return false;
    }
    *run = start_run(last, &found);
    while (!run->leads && join(scanner, run, &found) &&
           lcz_structure_at(window, run->end, &found) && may_join(run, &found))
        run->leads = lcz_run_is_long(run);
    return !window->error->status;
}
