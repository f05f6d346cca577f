/* Recovery and repair: one pass, in which runs are found, judged and handed to the assembler. */
#include "stream/recover/assembler.h"
#include "stream/recover/audit.h"
#include "stream/recover/judge.h"

typedef struct {
    lcz_context *context;
    lcz_worker worker;
    lcz_error fault;
    lcz_window window;
    lcz_audit audit;
    lcz_look_ahead ahead;
    lcz_trail trail;
    lcz_assembler assembler;
} recovery;

/* Ends what came before `run`. */
static bool end_stream(recovery *job, const lcz_run *run) {
    const lcz_trail *trail = &job->trail;
    lcz_assembler *assembler = &job->assembler;
    return (!trail->begun ||
            lcz_assembler_end_stream(assembler, trail->closed,
                                     trail->closed ? trail->size : trail->top, trail->digest)) &&
           (!lcz_trail_has_room_for_stream(trail, run) || lcz_assembler_lose_unknown(assembler));
}

/* Records from this offset on may not stand where they were written: the run is followed at once by
 * one that does not fit, so whole chunks may have been cut out before them. */
static uint64_t confirmed_until(recovery *job, const lcz_run *run) {
    const lcz_run_queue *later = &job->ahead.runs;
    if (run->leads || job->trail.closed || later->count == 0 ||
        lcz_run_queue_at(later, 0)->start != run->end)
        return run->end;
    uint64_t until = run->start;
    lcz_structure found;
    for (uint64_t at = until; at < run->end && lcz_structure_at(&job->window, at, &found);
         at = found.end)
        if (found.kind == LCZ_STRUCTURE_CHUNK || found.kind == LCZ_STRUCTURE_TAIL)
            until = at;
    return until;
}

static bool assemble(recovery *job, const lcz_run *run) {
    uint64_t position = run->tagged ? run->position : job->trail.end_position;
    uint64_t confirmed = confirmed_until(job, run);
    bool anchored = run->headed || run->follows || !run->tagged;
    lcz_structure found;
    for (uint64_t at = run->start; at < run->end && lcz_structure_at(&job->window, at, &found);
         at = found.end) {
        bool is_chunk = lcz_structure_is_chunk(&found);
        lcz_item item = {.position = position,
                         .offset = at,
                         .size = (uint32_t)(found.end - at),
                         .is_chunk = is_chunk,
                         .is_pinned = anchored && at < confirmed};
        if (!lcz_audit_until(&job->audit, &job->window, found.end) ||
            ((is_chunk || found.kind == LCZ_STRUCTURE_SKIPPABLE) &&
             !lcz_assembler_add(&job->assembler, item)))
            return false;
        job->context->totals.frames += found.kind == LCZ_STRUCTURE_FRAME_HEADER || run->is_short;
        position += is_chunk ? found.header.chunk.raw_size : 0;
        anchored |= is_chunk;
    }
    return true;
}

/* The parser looks at no payload, and the assembler sees no chunk at which a run breaks off. */
static bool note_break(recovery *job, const lcz_run *run) {
    if (!lcz_audit_until(&job->audit, &job->window, run->end + 1))
        return false;
    lcz_error_set_verdict(&job->fault, LCZ_VERDICT_PAYLOAD_CHECK, run->end);
    return true;
}

static bool take_run(recovery *job) {
    lcz_run run = lcz_look_ahead_take(&job->ahead);
    lcz_run_role role = lcz_judge(&job->trail, &run, &job->ahead);
    if (role == LCZ_RUN_STRAY)
        return run.claim == run.end || note_break(job, &run);
    if (!lcz_audit_until(&job->audit, &job->window, run.start) ||
        (role == LCZ_RUN_STARTS_STREAM &&
         !(end_stream(job, &run) &&
           lcz_assembler_begin_stream(&job->assembler, run.headed ? &run.frame : NULL,
                                      run.is_short))))
        return false;
    lcz_trail_extend(&job->trail, &run, role);
    if (lcz_trail_had_room_for_stream(&job->trail, &run) &&
        !lcz_assembler_lose_earlier_stream(&job->assembler))
        return false;
    return assemble(job, &run) && (run.claim == run.end || note_break(job, &run));
}

static bool release_input(recovery *job) {
    lcz_context *context = job->context;
    const lcz_look_ahead *ahead = &job->ahead;
    uint64_t done =
        ahead->runs.count ? lcz_run_queue_at(&ahead->runs, 0)->start : ahead->scanner.offset;
    if (!lcz_audit_until(&job->audit, &job->window, done))
        return false;
    lcz_window_release(&job->window, done);
    context->totals.compressed_bytes = done;
    return lcz_progress_report(&context->progress, &context->error);
}

static bool take_all_runs(recovery *job) {
    lcz_look_ahead *ahead = &job->ahead;
    do {
        if (!lcz_look_ahead_advance(ahead) || (ahead->runs.count > 0 && !take_run(job)) ||
            !release_input(job))
            return false;
    } while (ahead->runs.count > 0 ||
             !lcz_window_is_input_end(&job->window, ahead->scanner.offset));
    return lcz_audit_until(&job->audit, &job->window, UINT64_MAX);
}

static bool salvage(recovery *job) {
    if (!take_all_runs(job))
        return false;
    const lcz_error *unread = &job->window.medium.first_failure;
    /* A stream of the short form has nothing to be found by but its header. */
    if (!job->trail.begun && !unread->status && job->fault.status == LCZ_ERROR_CORRUPT)
        return lcz_assembler_begin_stream(&job->assembler, NULL, false) &&
               lcz_assembler_end_stream(&job->assembler, false, 0, 0);
    if (!job->trail.begun)
        return lcz_fail_with(&job->context->error, unread->status ? unread : &job->fault);
    job->assembler.in_last_stream = true;
    return end_stream(job, &(lcz_run){.start = lcz_window_end(&job->window)});
}

/* It comes last, so that it hides no failure that left the output incomplete. */
static void report_fault(const lcz_error *fault, const lcz_medium *medium, lcz_error *error) {
    if (medium->first_failure.status && !error->status) {
        lcz_error_set(error, LCZ_ERROR_CORRUPT, "%s; %" PRIu64 " bytes in all could not be read",
                      medium->first_failure.text, medium->unreadable_bytes);
        error->errnum = medium->first_failure.errnum;
    } else if (fault->status == LCZ_ERROR_NOT_LCZ) {
        lcz_fail_corrupt(error, "no frame header stands", 0);
    } else if (fault->status) {
        lcz_error_set(error, LCZ_ERROR_CORRUPT, "%s", fault->text);
    }
}

static void free_recovery(recovery *job) {
    lcz_ledger_free(&job->assembler.product.ledger);
    lcz_buffer_free(&job->assembler.product.zeros);
    lcz_backlog_free(&job->assembler.backlog);
    lcz_look_ahead_free(&job->ahead);
    lcz_worker_free(&job->worker);
    lcz_input_close(&job->window.input);
}

static lcz_status recover_as(const lcz_product_kind *kind, lcz_context *context, int in, int out,
                             lcz_loss_fn on_loss, void *user) {
    lcz_error *error = &context->error;
    bool sparse = context->params.sparse && kind == &lcz_original_bytes;
    recovery job = {
        .context = context,
        .audit.parser = {.ledger = &context->ledger, .error = &job.fault},
        .ahead.scanner = {.window = &job.window, .worker = &job.worker},
        .assembler = {.context = context,
                      .worker = &job.worker,
                      .fault = &job.fault,
                      .kind = kind,
                      .takes_base_faults = kind == &lcz_original_bytes,
                      .product = {.output =
                                      lcz_output_to_descriptor(out, sparse, &context->progress),
                                  .error = error},
                      .on_loss = on_loss,
                      .user = user,
                      .backlog.window = &job.window},
    };
    lcz_window_open(&job.window, in, &context->progress, error);
    context->ring.accelerator.report = "cpu (recovery uses no GPU)";
    lcz_output_open(&job.assembler.product.output);
    salvage(&job);
    lcz_output_close(&job.assembler.product.output, error);
    report_fault(&job.fault, &job.window.medium, error);
    free_recovery(&job);
    return lcz_context_leave(context);
}

lcz_status lcz_recover_fd(lcz_context *context, int in, int out, lcz_loss_fn handler, void *user) {
    lcz_status status = lcz_context_enter(&context, in >= 0 && out >= -1);
    return status ? status : recover_as(&lcz_original_bytes, context, in, out, handler, user);
}

lcz_status lcz_repair_fd(lcz_context *context, int in, int out, lcz_loss_fn handler, void *user) {
    lcz_status status = lcz_context_enter(&context, in >= 0 && out >= 0);
    return status ? status : recover_as(&lcz_repaired_file, context, in, out, handler, user);
}
