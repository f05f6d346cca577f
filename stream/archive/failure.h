/* Hands a failure of lcz to libarchive. */
#ifndef LCZ_STREAM_ARCHIVE_FAILURE_H
#define LCZ_STREAM_ARCHIVE_FAILURE_H

#include <archive.h>
#include <errno.h>
#include <lcz/lcz.h>

/* Returns ARCHIVE_FATAL. An empty `cause` stands for the name of the status. */
static inline int lcz_archive_fail(struct archive *archive, lcz_status status, const char *cause) {
    int number = status == LCZ_ERROR_MEMORY ? ENOMEM : status == LCZ_ERROR_ARGUMENT ? EINVAL : EIO;
    if (archive)
        archive_set_error(archive, number, "%s", *cause ? cause : lcz_strerror(status));
    return ARCHIVE_FATAL;
}

#endif
