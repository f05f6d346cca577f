/* A file is walked through its member table, and from header to header where it has none. A pipe
 * is decoded from the front; so is a file of which all is wanted, which checks every byte. */
#include "cli/archive/walk.h"

#include "cli/failures.h"
#include "cli/messages.h"
#include "cli/progress.h"
#include "cli/salvage.h"

#include <errno.h>
#include <inttypes.h>
#include <lcz/archive.h>
#include <string.h>

enum { TAR_BLOCK_BYTES = 512 };

struct tar_input {
    const char *name;
    lcz_context *context;
    lcz_seekable *seekable; /* one of these two */
    lcz_reader *reader;
    bool has_gap;            /* some names were never seen, so none can be called absent */
    lcz_status front_status; /* of the reader, once it is closed */
};

typedef struct {
    tar_input *input;
    selection *wanted;
    tar_visitor *visitor;
    uint64_t next; /* members before this offset have had their turn */
} walk;

/* libarchive calls whatever stopped a read a truncation, so lcz's own words come first. */
static const char *cause_of(const tar_input *input, const char *in_libarchive, char *text,
                            size_t capacity) {
    const char *in_lcz = input->seekable ? lcz_seekable_message(input->seekable, text, capacity)
                                         : lcz_message(input->context);
    return *in_lcz ? in_lcz : in_libarchive;
}

static bool fail_to_read(const tar_input *input, const char *member, const char *in_libarchive) {
    char text[256];
    return fail(input->name, "%s%s%s", member ? member : "", member ? ": " : "",
                cause_of(input, in_libarchive, text, sizeof text));
}

bool read_member(const tar_member *member, const data_sink *sink) {
    const char *cause = NULL;
    return copy_member_data(member->archive, member->entry, sink, &cause) ||
           (cause && fail_to_read(member->input, member->name, cause));
}

/* The locale is "C", in which libarchive leaves the bytes of a name alone. */
static struct archive *open_tar(const tar_input *input, const lcz_member *range) {
    struct archive *archive = archive_read_new();
    if (!archive || archive_read_support_format_tar(archive) != ARCHIVE_OK) {
        say(SAY_ERROR, input->name, "out of memory");
        archive_read_free(archive);
        return NULL;
    }
    archive_read_set_format_option(archive, "tar", "read_concatenated_archives", "1");
    if ((input->seekable
             ? lcz_archive_read_open_range(archive, input->seekable, range->offset, range->size)
             : lcz_archive_read_open_stream(archive, input->context, input->reader)) == ARCHIVE_OK)
        return archive;
    fail_to_read(input, range->name,
                 archive_errno(archive) == ENOMEM ? "out of memory"
                 : range->offset == 0             ? "it does not hold a tar archive"
                                                  : "no tar header stands where one should");
    archive_read_free(archive);
    return NULL;
}

static bool offer(walk *job, tar_member *member) {
    selection_match match = NOT_SELECTED;
    if (member->offset < job->next)
        return true;
    job->next = member->offset + 1;
    if (!selection_test(job->wanted, member->name, &match))
        return false;
    member->is_named = match == SELECTED_BY_NAME;
    return match == NOT_SELECTED || job->visitor->visit(job->visitor->user, member);
}

/* What is left of a member whose header is lost, as in a repaired file, is no header. */
static int skip_to_next_header(tar_member *member, const lcz_member *range) {
    say(SAY_ERROR, member->input->name,
        "no tar header stands at offset %" PRIu64 "; skipping to the next",
        range->offset + (uint64_t)archive_filter_bytes(member->archive, 0) - TAR_BLOCK_BYTES);
    member->input->has_gap = true;
    int result = ARCHIVE_RETRY;
    while (result == ARCHIVE_RETRY)
        result = archive_read_next_header(member->archive, &member->entry);
    return result;
}

/* A range with a name is one member, and must be the one that the table promised. */
static bool walk_range(walk *job, const lcz_member *range) {
    tar_member member = {.input = job->input, .archive = open_tar(job->input, range)};
    bool ok = member.archive != NULL, readable = ok;
    int result = ARCHIVE_OK;
    while (readable && !job->visitor->stop) {
        result = archive_read_next_header(member.archive, &member.entry);
        if (result == ARCHIVE_RETRY && !range->name) {
            ok = false;
            result = skip_to_next_header(&member, range);
        }
        if (result == ARCHIVE_EOF && !range->name)
            break;
        readable = header_is_good(member.archive, result);
        member.name = readable ? archive_entry_pathname(member.entry) : NULL;
        member.offset = range->offset + (uint64_t)archive_read_header_position(member.archive);
        if (!readable && result != ARCHIVE_EOF)
            ok = fail_to_read(job->input, range->name, archive_cause(member.archive));
        else if (range->name && (!member.name || strcmp(member.name, range->name) != 0))
            ok = fail(job->input->name, "%s: the member table disagrees with the tar", range->name);
        else
            ok &= member.name ? offer(job, &member) : fail(job->input->name, "a nameless member");
        /* A visit that could not read has said so, and the next header is then out of reach. */
        readable =
            readable && !range->name &&
            (ok || !archive_errno(member.archive) || archive_errno(member.archive) == EILSEQ);
    }
    job->input->has_gap |= !range->name && result != ARCHIVE_EOF;
    archive_read_free(member.archive);
    return ok;
}

static bool walk_listed(walk *job, const lcz_member *listed) {
    if (job->visitor->needs == NEEDS_NAMES)
        return offer(job,
                     &(tar_member){job->input, .name = listed->name, .offset = listed->offset});
    selection_match match = NOT_SELECTED;
    return selection_test(job->wanted, listed->name, &match) &&
           (match == NOT_SELECTED || walk_range(job, listed));
}

static bool walk_table(walk *job) {
    tar_input *input = job->input;
    lcz_members *members = NULL;
    if (lcz_members_open(input->seekable, &members) != LCZ_OK) {
        input->has_gap = true;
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
            ok &= next.name ? walk_listed(job, &next) : walk_range(job, &next);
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

static bool walk_from_front(walk *job, const settings *chosen, const source *in) {
    tar_input *input = job->input;
    progress watch;
    progress_start(&watch, chosen, in, chosen->mode == MODE_MEMBERS || chosen->output ? 1 : -1);
    lcz_status status = lcz_reader_open_fd(input->context, in->fd, &input->reader);
    input->has_gap = status != LCZ_OK;
    bool ok = check_status(input->context, status, in->name, in->name) &&
              walk_range(job, &(lcz_member){.size = UINT64_MAX});
    size_t got = 0;
    input->front_status = status ? status : lcz_reader_read(input->reader, NULL, 0, &got);
    lcz_reader_close(input->reader);
    progress_stop(&watch);
    if (ok)
        progress_summarise(&watch, in->name);
    return ok;
}

static bool walk_best_way(walk *job, const settings *chosen, const source *in) {
    tar_input *input = job->input;
    bool can_seek = source_is_seekable(in);
    /* If this fails, the walk from the front gets what is intact, and names the damage. */
    if (can_seek && (job->wanted->count > 0 || job->visitor->needs != NEEDS_DATA) &&
        lcz_seekable_open_fd(input->context, in->fd, &input->seekable) == LCZ_OK)
        return walk_by_seeking(job);
    if (walk_from_front(job, chosen, in))
        return true;
    /* A reader from the front ends at a damaged chunk, but the members behind it may be whole.
     * In one joined output they would pass for what is missing. */
    uint64_t reached = lcz_get_stat(input->context, LCZ_STAT_ORIGINAL_BYTES);
    if (can_seek && input->front_status == LCZ_ERROR_CORRUPT && !chosen->output &&
        lcz_seekable_open_fd(input->context, in->fd, &input->seekable) == LCZ_OK &&
        reached < lcz_seekable_size(input->seekable))
        walk_by_seeking(job);
    suggest_salvage(chosen, in, input->front_status, "--repair");
    return false;
}

bool walk_archive(const settings *chosen, const source *in, tar_visitor *visitor) {
    tar_input input = {.name = in->name, .context = chosen->context};
    selection wanted;
    bool ok = selection_init(&wanted, chosen->files + 1, (size_t)chosen->file_count - 1);
    if (ok) {
        walk job = {&input, &wanted, visitor, 0};
        ok = walk_best_way(&job, chosen, in);
        bool saw_all = ok || !(input.has_gap || visitor->stop);
        ok &= source_check_unchanged(in) && saw_all && selection_check_found(&wanted, in->name);
    }
    lcz_seekable_close(input.seekable);
    selection_free(&wanted);
    return ok;
}

typedef struct {
    const tar_member *link;
    const tar_visitor *outer;
    tar_visitor inner;
    uint64_t offset; /* of the last member with the target's name before the link */
} link_search;

static bool note_target(void *user, const tar_member *member) {
    link_search *search = user;
    search->inner.stop = member->offset >= search->link->offset;
    if (!search->inner.stop && member->is_named)
        search->offset = member->offset;
    return true;
}

static bool visit_as_link(void *user, const tar_member *member) {
    link_search *search = user;
    search->inner.stop = true;
    tar_member renamed = *member;
    renamed.name = search->link->name;
    renamed.is_named = false;
    return search->outer->visit(search->outer->user, &renamed);
}

bool visit_link_target(const tar_member *link, const tar_visitor *visitor) {
    char *target = (char *)archive_entry_hardlink(link->entry);
    if (!link->is_named || !link->input->seekable)
        return fail(link->name, "not extracted: it is a hard link to %s; take that too", target);
    link_search search = {link, visitor, {note_target, &search, NEEDS_NAMES, false}, UINT64_MAX};
    selection wanted;
    walk job = {link->input, &wanted, &search.inner, 0};
    bool ok = selection_init(&wanted, &target, 1) && walk_table(&job);
    search.inner = (tar_visitor){visit_as_link, &search, NEEDS_DATA, false};
    if (ok && search.offset == UINT64_MAX)
        ok = fail(link->name, "is a hard link to %s, which is not in the archive", target);
    job.next = 0;
    ok = ok && walk_range(&job, &(lcz_member){.offset = search.offset,
                                              .size = link->offset - search.offset});
    selection_free(&wanted);
    return ok;
}
