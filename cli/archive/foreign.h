/* The members of an input in any format, under any compressions, from a file or a pipe. Every byte
 * of it is accounted for. Functions that return false have said why. */
#ifndef LCZ_CLI_ARCHIVE_FOREIGN_H
#define LCZ_CLI_ARCHIVE_FOREIGN_H

#include "cli/archive/iso_layout.h"
#include "cli/archive/layer.h"
#include "cli/archive/member.h"
#include "cli/archive/zip_directory.h"
#include "cli/key_set.h"
#include "cli/source.h"

enum { MOST_LAYERS = 8 };

typedef uint32_t (*sum_function)(uint32_t sum, const void *data, size_t size);

typedef struct {
    const source *in;
    feed input;
    layer layers[MOST_LAYERS + 1];
    size_t depth;
    int spool; /* a copy of the innermost layer, for a format that must seek; or -1 */
    feed spooled;

    uint64_t archives;       /* so far: tars and cpios may follow one another */
    struct archive *archive; /* NULL between them */
    feed *bytes;             /* that it reads */
    int format;              /* libarchive's base format */
    bool has_end;            /* the last one had a mark of its end, so it cannot have been cut */
    zip_directory zip;
    iso_layout iso;

    sum_function add_up; /* gives `sum` for the member's data, or is NULL */
    uint32_t sum;
    key_set accented; /* the names that libarchive may have changed */
    bool in_doubt;    /* something could not be kept or checked, and that was said */
} foreign_archive;

/* After this `foreign` must not move, and foreign_close must follow. */
void foreign_open(foreign_archive *foreign, const source *in);

/* Gives a NULL entry at the checked end of the input. */
bool foreign_next(foreign_archive *foreign, struct archive_entry **entry);

/* Copies the member's data, and checks it. */
bool foreign_read(foreign_archive *foreign, struct archive_entry *entry, const data_sink *sink);

void foreign_close(foreign_archive *foreign);

#endif
