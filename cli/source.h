/* An input file, from opening to removal. Functions that return false have said why. */
#ifndef LCZ_CLI_SOURCE_H
#define LCZ_CLI_SOURCE_H

#include "os/status.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const char *name;          /* for messages */
    const char *path;          /* NULL for standard input and other inherited descriptors */
    const char *relative_path; /* the end of `path` that is kept under --output-dir */
    int fd;
    lcz_os_status status; /* when it was opened */
    bool is_watched;
    bool has_digest; /* of its bytes before they were read, where its times cannot be trusted */
    uint64_t digest;
} source;

/* Opens a file, a FIFO or, for "-", standard input. A device needs `force`. */
bool source_open(source *in, const char *path, bool force);

/* The size of a regular file when it was opened, or 0. */
uint64_t source_size(const source *in);

/* Whether the input is all of a regular file, and so can be read in any order. */
bool source_is_seekable(const source *in);

/* Comes before reading a file whose bytes carry no checks of their own. The check below then also
 * sees a writer that uses a mapping or puts the time back. That can take reading the file again. */
bool source_watch(source *in, bool will_remove);

/* Checks that nobody has written to a regular file since it was opened. */
bool source_check_unchanged(const source *in);

/* Removes a regular file, if its path still leads to the bytes that were read. */
bool source_remove(const source *in);

void source_close(source *in);

bool is_same_file(const lcz_os_status *a, const lcz_os_status *b);

/* The same file, with the same size and time. */
bool has_same_content(const lcz_os_status *a, const lcz_os_status *b);

#endif
