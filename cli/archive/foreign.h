/* Opens an archive of any format for libarchive, from a file or a pipe. */
#ifndef LCZ_CLI_ARCHIVE_FOREIGN_H
#define LCZ_CLI_ARCHIVE_FOREIGN_H

#include "cli/archive/gunzip.h"
#include "cli/archive/member.h"
#include "cli/source.h"

typedef struct {
    struct archive *archive;
    int format; /* libarchive's base format, or 0 if the start of the input does not tell */
    int fd;
    int spool;
    gunzip *gzip;
    char *block;
    size_t unread; /* bytes of the block that were only peeked at */
} foreign_archive;

/* Says why on false. foreign_close must follow in either case. */
bool foreign_open(foreign_archive *foreign, const source *in);

/* After the last member: checks what libarchive left unread. */
bool foreign_finish(foreign_archive *foreign, const source *in);

void foreign_close(foreign_archive *foreign);

#endif
