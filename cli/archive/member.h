/* What all modes need of the member that libarchive is reading. */
#ifndef LCZ_CLI_ARCHIVE_MEMBER_H
#define LCZ_CLI_ARCHIVE_MEMBER_H

#include "os/status.h"

#include <archive.h>
#include <archive_entry.h>
#include <stdbool.h>
#include <stdint.h>

/* Takes a member's bytes in order. Its functions say why when they return false. */
typedef struct {
    bool (*put)(void *user, const void *data, size_t size);
    bool (*skip)(void *user, uint64_t size); /* leaves a hole; if NULL, `put` gets zeros */
    void *user;
} data_sink;

bool pass_hole(const data_sink *sink, uint64_t size);

/* Whether the member is a regular file with bytes of its own, unlike a hard link. */
bool member_has_data(struct archive_entry *entry);

/* Copies exactly the member's size, if that is known. On false, *cause is why reading failed, or
 * NULL if the sink did. */
bool copy_member_data(struct archive *from, struct archive_entry *entry, const data_sink *sink,
                      const char **cause);

/* Whether a header was read or written, at worst with a name kept as bytes that libarchive could
 * not convert between character sets. */
bool header_is_good(struct archive *archive, int result);

/* libarchive's words, with the system's where it has the blame. Valid until the next call. */
const char *archive_cause(struct archive *archive);

/* Gives an entry a file's kind, mode, owner, size, identity and time. */
void member_take_status(struct archive_entry *entry, const lcz_os_status *status);

lcz_os_kind member_kind(struct archive_entry *entry);

#endif
