/* What the parts of a walk share. Functions that return false have said why. */
#ifndef LCZ_CLI_ARCHIVE_WALKER_H
#define LCZ_CLI_ARCHIVE_WALKER_H

#include "cli/archive/feed.h"
#include "cli/archive/losses.h"
#include "cli/archive/walk.h"

typedef struct member_place member_place;

struct tar_input {
    const char *name;
    lcz_seekable *seekable; /* NULL while it is read from the front */
    feed *bytes;            /* of the range that is being scanned, or NULL */
    losses lost;
    bool has_losses_loaded;
    bool has_gap;     /* some names were never seen, so none can be called absent */
    bool read_failed; /* within the current member, which has been named */

    member_place *places; /* of all members, once a hard link has needed them */
    size_t place_count, place_capacity;
};

typedef struct {
    tar_input *input;
    selection *wanted; /* NULL for all */
    tar_visitor *visitor;
    uint64_t next; /* members before this offset have had their turn */
} walk;

/* A reader of one tar, up to its end marker. NULL if memory runs out. */
struct archive *new_tar_reader(const tar_input *input);

/* `member` may be NULL. */
bool fail_to_read(tar_input *input, const char *member, const char *in_libarchive);

/* Visits the member if it is selected and has not had its turn, which `match` then tells. */
bool offer(walk *job, tar_member *member);

/* Through the table, and by scanning where there is none. */
bool walk_table(walk *job);

/* From header to header: all of a feed, or a range of a file that can seek. */
bool scan_feed(walk *job, feed *bytes);
bool scan_range(walk *job, uint64_t offset, uint64_t end);

#endif
