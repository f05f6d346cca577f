/* Extracts into a folder or, with -c or -o, joins the members' bytes in one output. */
#include "cli/archive/extract.h"

#include "cli/archive/file_data.h"
#include "cli/archive/unpacker.h"
#include "cli/messages.h"
#include "cli/target.h"

typedef struct {
    file_data file;
    tar_visitor visitor;
} joining;

static bool join_member(void *user, const tar_member *member) {
    joining *job = user;
    struct archive_entry *entry = member->entry;
    if (member_has_data(entry)) {
        /* After a part of one member, the next one's bytes would pass for the rest of it. */
        job->visitor.stop = !write_member(&job->file, member);
        return !job->visitor.stop;
    }
    if (archive_entry_hardlink(entry))
        return member->match < SELECTED_BY_PATTERN || visit_link_target(member, &job->visitor);
    return member->match != SELECTED_BY_NAME || archive_entry_filetype(entry) == AE_IFDIR ||
           fail(member->name, "is not a regular file");
}

static bool join_members(const settings *chosen, const source *in, bool sparse) {
    /* A member does not take the archive's time or owner, but is no more readable than it. */
    source origin = *in;
    origin.path = NULL;
    target out;
    if (!target_open(&out, chosen->output, &origin, chosen->force))
        return false;
    joining job = {{.fd = out.fd, .name = out.name, .sparse = sparse && out.is_new_file},
                   {join_member, &job, NEEDS_DATA, false}};
    if (walk_archive(chosen, in, &job.visitor))
        return target_commit(&out, false);
    target_abandon(&out);
    return false;
}

bool extract_members(const settings *chosen, const source *in) {
    int64_t sparse = 0;
    (void)lcz_get(chosen->context, LCZ_PARAM_SPARSE, &sparse);
    return (chosen->output ? join_members : unpack_archive)(chosen, in, sparse != 0);
}
