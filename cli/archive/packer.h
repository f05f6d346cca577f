/* The .tar.lcz that --tar and --from-archive write. Functions that return false have said why. */
#ifndef LCZ_CLI_ARCHIVE_PACKER_H
#define LCZ_CLI_ARCHIVE_PACKER_H

#include "cli/archive/member.h"
#include "cli/archive/old_archive.h"
#include "cli/progress.h"
#include "cli/target.h"

typedef struct {
    const settings *chosen;
    old_archive old;
    target out;
    lcz_writer *writer;
    struct archive *tar;           /* takes the bytes of the next two, and adds the table */
    struct archive *text, *binary; /* for members whose names are UTF-8, and for the others */
    struct archive *current;       /* one of those, or NULL once their output is not wanted */
    progress watch;
    uint64_t members;
    bool abandoned;
} packer;

/* `origin` is as for target_open, but never NULL. After success, packer_close must follow. */
bool packer_open(packer *pack, const settings *chosen, const source *origin);

/* Adds a header, which the member's data must follow through packer_sink. */
bool packer_add(packer *pack, struct archive_entry *entry);
data_sink packer_sink(packer *pack);

/* Commits the output if `keep` is true, and returns whether it did. */
bool packer_close(packer *pack, bool keep);

#endif
