/* Finds members by their headers. libarchive reads each tar up to its end marker or a fault; what
 * lies between one and the next is judged here. */
#include "cli/archive/stray.h"
#include "cli/archive/walker.h"
#include "cli/failures.h"
#include "cli/messages.h"

#include <inttypes.h>

typedef enum { AFTER_END_MARKER, AFTER_MEMBER, AFTER_FAULT } scan_state;

typedef struct {
    walk *job;
    tar_input *input;
    feed *bytes;
    scan_state state;
    uint64_t resume; /* where the next header stands, if the fault was in a member's data */
    bool ok;
} scan;

static void note_fault(scan *run) {
    run->ok = false;
    run->state = AFTER_FAULT;
    run->input->has_gap = true;
}

static uint64_t end_of_data(const scan *run, const tar_member *member) {
    uint64_t blocks =
        ((uint64_t)archive_entry_size(member->entry) + TAR_BLOCK_BYTES - 1) / TAR_BLOCK_BYTES;
    return archive_entry_sparse_count(member->entry) > 0
               ? 0
               : feed_consumed(run->bytes, member->archive) + blocks * TAR_BLOCK_BYTES;
}

static bool pass_member(scan *run, tar_member *member) {
    tar_input *input = run->input;
    uint64_t end = end_of_data(run, member);
    member->is_continued = is_continued_member(run->bytes, member->archive);
    run->ok &= offer(run->job, member);
    if (!input->read_failed && !run->job->visitor->stop &&
        archive_read_data_skip(member->archive) != ARCHIVE_OK)
        fail_to_read(input, member->name, archive_cause(member->archive));
    if (input->read_failed)
        run->resume = end;
    else if (member->match != NOT_SELECTED && !member_is_whole(member))
        run->ok =
            fail(input->name, "%s: damaged: zeros stand in for bytes that were lost", member->name);
    return !input->read_failed;
}

/* Returns libarchive's last result. */
static int pass_members(scan *run, tar_member *member) {
    while (!run->job->visitor->stop) {
        run->input->read_failed = false;
        int result = archive_read_next_header(member->archive, &member->entry);
        member->offset = member->origin + (uint64_t)archive_read_header_position(member->archive);
        if (result == ARCHIVE_EOF || result == ARCHIVE_RETRY)
            return result;
        if (!header_is_good(member->archive, result) ||
            !(member->name = archive_entry_pathname(member->entry)))
            fail_to_read(run->input, NULL, archive_cause(member->archive));
        if (run->input->read_failed || !pass_member(run, member))
            return ARCHIVE_FATAL;
    }
    return ARCHIVE_OK;
}

/* Leaves the feed at what libarchive took for no header, or else after what it has read. */
static void scan_tar(scan *run) {
    feed *bytes = run->bytes;
    uint64_t start = bytes->position;
    tar_member member = {
        .input = run->input, .archive = new_tar_reader(run->input), .origin = start};
    if (!member.archive) {
        run->job->visitor->stop = true;
        note_fault(run);
        return;
    }
    int result = feed_lend(bytes, member.archive);
    if (result == ARCHIVE_OK)
        result = pass_members(run, &member);
    else
        fail_to_read(run->input, NULL, archive_cause(member.archive));
    feed_take_back(bytes, member.archive);
    uint64_t next = bytes->position - (result == ARCHIVE_RETRY ? TAR_BLOCK_BYTES : 0);
    bool has_marker = result == ARCHIVE_EOF && next - member.offset >= TAR_END_BYTES;
    run->state = has_marker ? AFTER_END_MARKER : AFTER_MEMBER;
    if (result == ARCHIVE_FATAL)
        note_fault(run);
    if (result == ARCHIVE_EOF && losses_touch(&run->input->lost, member.offset, next))
        next = member.offset;
    if (bytes->can_seek && run->resume > next)
        next = run->resume < bytes->limit ? run->resume : bytes->limit;
    run->resume = 0;
    feed_move(bytes, next > start ? next : start + TAR_BLOCK_BYTES);
}

static bool skip_to_header(feed *bytes, stray_bytes *stray) {
    const char *data = NULL;
    for (size_t size = 0; (size = feed_peek(bytes, TAR_BLOCK_BYTES, &data)) > 0;) {
        if (is_tar_header(data, size))
            return true;
        size = size < TAR_BLOCK_BYTES ? size : TAR_BLOCK_BYTES;
        stray_add(stray, data, size);
        feed_move(bytes, bytes->position + size);
    }
    return false;
}

/* As in a repaired file, where what is left of a member can follow the place of its header. */
static bool find_header(scan *run) {
    feed *bytes = run->bytes;
    uint64_t start = bytes->position;
    stray_bytes stray = {0};
    bool found = skip_to_header(bytes, &stray);
    if (run->state == AFTER_FAULT || (!found && *bytes->cause))
        return found;
    bool is_lost = losses_touch(&run->input->lost, start, bytes->position);
    /* Zeros and then a block of data are no empty tar, but one that has lost its start. */
    bool lacks_start = start == 0 && stray.size > bytes->position % TAR_BLOCK_BYTES;
    bool is_harmless = !found && run->state == AFTER_END_MARKER && !stray.formats && !lacks_start &&
                       !stray_ends_like_tar(&stray, bytes->position - start);
    if (is_lost || (stray.size > 0 && !is_harmless)) {
        say(SAY_ERROR, run->input->name, "%s at offset %" PRIu64 "%s",
            is_lost ? "a tar header may have been lost" : "no tar header stands",
            is_lost ? start : bytes->position - stray.size, found ? "; skipping to the next" : "");
        note_fault(run);
    } else {
        stray_warn(&stray, run->input->name, "after the tar");
    }
    return found;
}

static void pass_break(scan *run) {
    if (run->state != AFTER_FAULT)
        say(run->state == AFTER_MEMBER ? SAY_ERROR : SAY_WARNING, run->input->name,
            "members may be missing at offset %" PRIu64, run->bytes->position);
    if (run->state == AFTER_MEMBER)
        note_fault(run);
    run->state = AFTER_END_MARKER;
}

/* Zeros may stand in for a start that was lost. */
static bool starts_like_tar(feed *bytes) {
    const char *data = NULL;
    size_t size = feed_peek(bytes, TAR_BLOCK_BYTES, &data);
    stray_bytes first = {0};
    stray_add(&first, data, size < TAR_BLOCK_BYTES ? 0 : TAR_BLOCK_BYTES);
    return size >= TAR_BLOCK_BYTES && (first.size == 0 || is_tar_header(data, size));
}

/* No member runs across a break, so the feed seems to end at each. */
static void scan_all(scan *run, uint64_t end) {
    feed *bytes = run->bytes;
    for (bool goes_on = true; goes_on;) {
        uint64_t from = bytes->position, next_break = losses_next_break(&run->input->lost, from);
        bytes->limit = next_break < end ? next_break : end;
        while (!run->job->visitor->stop && find_header(run))
            scan_tar(run);
        if (run->job->visitor->stop)
            return;
        if (*bytes->cause && run->state != AFTER_FAULT) {
            fail_to_read(run->input, NULL, "");
            note_fault(run);
        }
        goes_on = !*bytes->cause && losses_next_break(&run->input->lost, from) == bytes->position;
        if (goes_on)
            pass_break(run);
    }
}

bool scan_feed(walk *job, feed *bytes) {
    tar_input *input = job->input;
    feed *outer = input->bytes;
    input->bytes = bytes;
    scan run = {.job = job, .input = input, .bytes = bytes, .state = AFTER_END_MARKER, .ok = true};
    uint64_t end = bytes->limit;
    if (bytes->position > 0 || starts_like_tar(bytes)) {
        if (bytes->position == 0 && losses_break_at_start(&input->lost))
            pass_break(&run);
        scan_all(&run, end);
    } else {
        say(SAY_ERROR, input->name, "%s%s",
            *bytes->cause ? bytes->cause : "it does not hold a tar archive",
            advice_on(bytes->cause));
        note_fault(&run);
    }
    input->bytes = outer;
    input->read_failed = false;
    return run.ok;
}

/* Good bytes go first: the failure behind them comes again, if they do not suffice. */
static bool fill_from_file(feed *bytes, char *data, size_t capacity, size_t *got) {
    char cause[sizeof bytes->cause];
    return lcz_seekable_pread(bytes->user, data, capacity, bytes->end, got) == LCZ_OK || *got > 0 ||
           feed_fail(bytes, "%s", lcz_seekable_message(bytes->user, cause, sizeof cause));
}

bool scan_range(walk *job, uint64_t offset, uint64_t end) {
    tar_input *input = job->input;
    if (!input->has_losses_loaded && !losses_load(&input->lost, input->seekable)) {
        input->has_gap = true;
        return fail(input->name, "out of memory");
    }
    input->has_losses_loaded = true;
    feed bytes = feed_seeking(fill_from_file, input->seekable, offset, end);
    bool ok = scan_feed(job, &bytes);
    feed_close(&bytes);
    return ok;
}
