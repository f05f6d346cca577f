/* Visits the selected members of a .tar.lcz, by the cheapest way that the input allows.
 * Functions that return false have said why. */
#ifndef LCZ_CLI_ARCHIVE_WALK_H
#define LCZ_CLI_ARCHIVE_WALK_H

#include "cli/archive/member.h"
#include "cli/archive/selection.h"
#include "cli/settings.h"
#include "cli/source.h"

typedef struct tar_input tar_input;

typedef struct {
    tar_input *input;
    struct archive *archive;
    struct archive_entry *entry; /* NULL if the visitor needs only names and the table has it */
    const char *name;
    uint64_t offset;
    uint64_t origin; /* the offset at which `archive` was opened */
    selection_match match;
    bool is_continued; /* its start is in another volume */
} tar_member;

typedef enum { NEEDS_NAMES, NEEDS_HEADERS, NEEDS_DATA } visitor_needs;

typedef struct {
    bool (*visit)(void *user, const tar_member *member);
    void *user;
    visitor_needs needs;
    bool stop; /* a visit sets it to end the walk; a failure alone does not */
} tar_visitor;

/* The operands after the first select the members. Returns true if all went well. */
bool walk_archive(const settings *chosen, const source *in, tar_visitor *visitor);

bool read_member(const tar_member *member, const data_sink *sink);

/* After read_member: false if zeros stood in for bytes that were lost before a repair. The walk
 * reports that. */
bool member_is_whole(const tar_member *member);

/* Visits the member that holds a hard link's data, under the link's name. That is done only for a
 * link that an operand itself matches, and only in a file that can seek. */
bool visit_link_target(const tar_member *link, const tar_visitor *visitor);

#endif
