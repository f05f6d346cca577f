/* A zip's central directory, read beside libarchive. That misses one behind a long comment or a
 * prefix, counts no members, checks no symbolic link, and changes the accents in names.
 * Functions that return false have said why. */
#ifndef LCZ_CLI_ARCHIVE_ZIP_DIRECTORY_H
#define LCZ_CLI_ARCHIVE_ZIP_DIRECTORY_H

#include <archive_entry.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct zip_place zip_place;

/* Set the first three, and zero the rest. */
typedef struct {
    const char *name; /* of the input */
    int fd;
    uint64_t size;

    /* Offsets in the file. From `origin` to `comment` it is a zip that libarchive can read. */
    uint64_t origin, first_member, comment, end;
    zip_place *places; /* in the order of the members, as libarchive gives them */
    size_t count, capacity, next;
} zip_directory;

/* Sets *found to whether the file ends as a zip does. zip_close must follow in either case. */
bool zip_open(zip_directory *zip, bool *found);

/* Checks the next member against the directory, and gives it its name and link as they are stored.
 */
bool zip_check_member(zip_directory *zip, struct archive_entry *entry);

void zip_close(zip_directory *zip);

#endif
