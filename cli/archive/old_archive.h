/* The archive that --append adds to. It is never written: a longer copy takes its place.
 * Functions that return false have said why. */
#ifndef LCZ_CLI_ARCHIVE_OLD_ARCHIVE_H
#define LCZ_CLI_ARCHIVE_OLD_ARCHIVE_H

#include "cli/settings.h"
#include "cli/source.h"

typedef struct {
    char *real_path; /* NULL if there is no such file */
    source file;
    lcz_seekable *contents; /* NULL also for an empty file */
} old_archive;

/* Waits for any other append to end. old_archive_close must follow in either case, and only once
 * the copy is in place. */
bool old_archive_open(old_archive *old, const settings *chosen);

/* Checks that no other program has changed it, and gives its owner and permissions to the copy. */
bool old_archive_hand_over(const old_archive *old, int copy);

void old_archive_close(old_archive *old);

#endif
