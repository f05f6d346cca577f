/* A file is walked through its member table, and from header to header where it has none. A pipe
 * is decoded from the front; so is a file of which all is wanted, which checks every byte. */
#include "cli/archive/walker.h"

#include "cli/failures.h"
#include "cli/messages.h"
#include "cli/padding.h"
#include "cli/progress.h"
#include "cli/salvage.h"

#include <errno.h>
#include <inttypes.h>
#include <lcz/archive.h>
#include <stdlib.h>
#include <string.h>

/* libarchive calls whatever stopped a read a truncation, so lcz's own words come first. */
static const char *cause_of(const tar_input *input, const char *in_libarchive, char *text,
                            size_t capacity) {
    const feed *bytes = input->bytes;
    const char *in_lcz =
        bytes ? bytes->cause : lcz_seekable_message(input->seekable, text, capacity);
    if (*in_lcz)
        return in_lcz;
    bool at_break = bytes && bytes->lent == losses_next_break(&input->lost, bytes->origin);
    return at_break ? "damaged: the rest of it was lost" : in_libarchive;
}

bool fail_to_read(tar_input *input, const char *member, const char *in_libarchive) {
    char text[256];
    input->read_failed = true;
    const char *cause = cause_of(input, in_libarchive, text, sizeof text);
    return fail(input->name, "%s%s%s%s", member ? member : "", member ? ": " : "", cause,
                advice_on(cause));
}

bool read_member(const tar_member *member, const data_sink *sink) {
    const char *cause = NULL;
    return copy_member_data(member->archive, member->entry, sink, &cause) ||
           (cause && fail_to_read(member->input, member->name, cause));
}

bool member_is_whole(const tar_member *member) {
    uint64_t end = member->origin + (uint64_t)archive_filter_bytes(member->archive, -1);
    return !losses_touch(&member->input->lost, member->offset, end);
}

/* The locale is "C", in which libarchive leaves the bytes of a name alone. */
struct archive *new_tar_reader(const tar_input *input) {
    struct archive *archive = archive_read_new();
    if (archive && archive_read_support_format_tar(archive) == ARCHIVE_OK)
        return archive;
    say(SAY_ERROR, input->name, "out of memory");
    archive_read_free(archive);
    return NULL;
}

static bool select_member(const walk *job, const char *name, selection_match *match) {
    *match = SELECTED_WITH_OTHERS;
    return !job->wanted || selection_test(job->wanted, name, match);
}

bool offer(walk *job, tar_member *member) {
    member->match = NOT_SELECTED;
    if (member->offset < job->next)
        return true;
    job->next = member->offset + 1;
    if (!select_member(job, member->name, &member->match))
        return false;
    if (member->match == NOT_SELECTED)
        return true;
    if (member->is_continued && job->visitor->needs == NEEDS_DATA)
        return fail(job->input->name, "%s: is continued from another volume", member->name);
    return job->visitor->visit(job->visitor->user, member);
}

/* The member must be the one that the table promised. */
static bool read_listed(walk *job, const lcz_member *listed, tar_member *member) {
    tar_input *input = job->input;
    if (lcz_archive_read_open_range(member->archive, input->seekable, listed->offset,
                                    listed->size) != ARCHIVE_OK)
        return fail_to_read(input, listed->name,
                            archive_errno(member->archive) == ENOMEM
                                ? "out of memory"
                                : "no tar header stands where one should");
    int result = archive_read_next_header(member->archive, &member->entry);
    bool is_good = header_is_good(member->archive, result);
    if (!is_good && result != ARCHIVE_EOF)
        return fail_to_read(input, listed->name, archive_cause(member->archive));
    const char *name = is_good ? archive_entry_pathname(member->entry) : NULL;
    if (!name || strcmp(name, listed->name) != 0)
        return fail(input->name, "%s: the member table disagrees with the tar", listed->name);
    return job->visitor->visit(job->visitor->user, member);
}

static bool walk_listed(walk *job, const lcz_member *listed) {
    tar_member member = {job->input, .name = listed->name, .offset = listed->offset,
                         .origin = listed->offset};
    if (job->visitor->needs == NEEDS_NAMES)
        return offer(job, &member);
    if (!select_member(job, member.name, &member.match))
        return false;
    if (member.match == NOT_SELECTED)
        return true;
    bool ok = (member.archive = new_tar_reader(job->input)) && read_listed(job, listed, &member);
    archive_read_free(member.archive);
    return ok;
}

bool walk_table(walk *job) {
    tar_input *input = job->input;
    lcz_members *members = NULL;
    if (lcz_members_open(input->seekable, &members) != LCZ_OK) {
        input->has_gap = job->visitor->stop = true;
        return fail(input->name, "out of memory");
    }
    bool ok = lcz_seekable_size(input->seekable) > 0 ||
              fail(input->name, "it does not hold a tar archive");
    for (lcz_member next = {.struct_size = sizeof next}; !job->visitor->stop;) {
        if (lcz_members_next(members, &next) != LCZ_OK)
            ok = fail(input->name, "%s", lcz_members_message(members));
        else if (next.size == 0)
            break;
        else if (next.offset + (next.name ? 0 : next.size - 1) >= job->next)
            ok &= next.name ? walk_listed(job, &next)
                            : scan_range(job, next.offset, next.offset + next.size);
    }
    lcz_members_close(members);
    return ok;
}

static bool walk_by_seeking(walk *job) {
    const lcz_seekable *file = job->input->seekable;
    bool ok = walk_table(job);
    say(SAY_DETAIL, job->input->name, "decoded %" PRIu64 " of %" PRIu64 " chunks, on cpu",
        lcz_seekable_chunks_decoded(file), lcz_seekable_chunk_count(file));
    return ok;
}

typedef struct {
    const settings *chosen;
    const source *in;
    tar_input *input;
    lcz_reader *reader;
    lcz_status status;
    feed bytes;
} front;

static bool fill_from_front(feed *bytes, char *data, size_t capacity, size_t *got) {
    front *from = bytes->user;
    from->status =
        forgive_padding(from->chosen, from->in, lcz_reader_read(from->reader, data, capacity, got));
    return from->status == LCZ_OK || feed_fail(bytes, "%s", lcz_message(from->chosen->context));
}

/* A record comes before any byte that follows it. */
static int note_record(void *user, uint32_t kind, uint64_t offset, const void *data, size_t size) {
    front *from = user;
    losses *lost = &from->input->lost;
    size_t breaks = lost->breaks.count;
    if (!losses_note(lost, kind, offset, data, size))
        return !feed_fail(&from->bytes, "out of memory");
    if (lost->breaks.count > breaks && offset > 0 && offset < from->bytes.limit)
        from->bytes.limit = offset;
    return 0;
}

static bool walk_from_front(walk *job, front *from) {
    const settings *chosen = from->chosen;
    const char *name = from->in->name;
    progress watch;
    progress_start(&watch, chosen, from->in,
                   chosen->mode == MODE_MEMBERS || chosen->output ? 1 : -1);
    from->bytes = feed_in_order(fill_from_front, from);
    lcz_on_record(chosen->context, note_record, from);
    from->status = lcz_reader_open_fd(chosen->context, from->in->fd, &from->reader);
    job->input->has_gap = from->status != LCZ_OK;
    bool ok =
        check_status(chosen->context, from->status, name, name) && scan_feed(job, &from->bytes);
    lcz_reader_close(from->reader);
    lcz_on_record(chosen->context, NULL, NULL);
    feed_close(&from->bytes);
    progress_stop(&watch);
    if (ok)
        progress_summarise(&watch, name);
    return ok;
}

static bool walk_best_way(walk *job, const settings *chosen, const source *in) {
    tar_input *input = job->input;
    bool can_seek = source_is_seekable(in);
    /* If this fails, the walk from the front gets what is intact, and names the damage. */
    if (can_seek && (!job->wanted->takes_all || job->visitor->needs != NEEDS_DATA) &&
        open_seekable(chosen, in, &input->seekable) == LCZ_OK)
        return walk_by_seeking(job);
    front from = {.chosen = chosen, .in = in, .input = input};
    if (walk_from_front(job, &from))
        return true;
    /* A reader from the front ends at a damaged chunk, but the members behind it may be whole.
     * In one joined output they would pass for what is missing. */
    uint64_t reached = lcz_get_stat(chosen->context, LCZ_STAT_ORIGINAL_BYTES);
    if (can_seek && from.status == LCZ_ERROR_CORRUPT && !chosen->output &&
        open_seekable(chosen, in, &input->seekable) == LCZ_OK &&
        reached < lcz_seekable_size(input->seekable))
        walk_by_seeking(job);
    suggest_salvage(chosen, in, from.status, "--repair");
    return false;
}

bool walk_archive(const settings *chosen, const source *in, tar_visitor *visitor) {
    tar_input input = {.name = in->name};
    selection wanted;
    bool ok = selection_init(&wanted, chosen);
    if (ok) {
        walk job = {&input, &wanted, visitor, 0};
        ok = walk_best_way(&job, chosen, in);
        bool saw_all = ok || !(input.has_gap || visitor->stop);
        ok &= source_check_unchanged(in) && saw_all && selection_check_found(&wanted, in->name);
    }
    lcz_seekable_close(input.seekable);
    losses_free(&input.lost);
    free(input.places);
    selection_free(&wanted);
    return ok;
}
