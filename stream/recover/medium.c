/* Reads past bad blocks. The zeros in their place fail the checks as any other damage does. */
#include "stream/recover/medium.h"

#include <errno.h>
#include <string.h>

#include "os/descriptor.h"
#include "stream/amounts.h"

/* Reads go through the page cache, where a bad sector fails its whole page. Each try may take a
 * failing disk seconds, so no smaller piece is tried. */
enum { BLOCK_BYTES = 4096 };

bool lcz_medium_can_seek(int fd) {
    return lcz_os_seek(fd, 0, SEEK_CUR) >= 0;
}

/* The second is what ext4 and XFS give where a checksum of their own fails. */
static bool is_bad_block(int errnum) {
    return errnum == EIO || errnum == EBADMSG;
}

bool lcz_medium_excuse(lcz_medium *medium, const lcz_error *failure, uint64_t size) {
    if (!is_bad_block(failure->errnum))
        return false;
    lcz_fail_with(&medium->first_failure, failure);
    medium->unreadable_bytes += size;
    return true;
}

/* Moves on by `size` bytes, or to the end. Returns how far, or -1. */
static int64_t step_over(int fd, size_t size) {
    int64_t from = lcz_os_seek(fd, 0, SEEK_CUR), end = lcz_os_seek(fd, 0, SEEK_END);
    if (from < 0 || end < 0)
        return -1;
    int64_t step = end > from ? (int64_t)lcz_at_most((uint64_t)(end - from), size) : 0;
    return lcz_os_seek(fd, from + step, SEEK_SET) < 0 ? -1 : step;
}

static int give_zeros(lcz_medium *medium, int errnum, void *data, size_t size, size_t *got) {
    int64_t step = step_over(medium->fd, size);
    if (step < 0)
        return errnum;
    lcz_error failure = {0};
    lcz_error_set_errno(&failure, LCZ_ERROR_READ, errnum, medium->offset);
    *got = (size_t)step;
    if (step > 0)
        lcz_medium_excuse(medium, &failure, *got);
    memset(data, 0, *got);
    medium->offset += *got;
    return lcz_progress_report(medium->progress, medium->error) ? 0 : ECANCELED;
}

static size_t rest_of_block(int fd) {
    return BLOCK_BYTES - (size_t)lcz_os_seek(fd, 0, SEEK_CUR) % BLOCK_BYTES;
}

int lcz_medium_read(void *user, void *data, size_t capacity, size_t *got) {
    lcz_medium *medium = user;
    for (;;) {
        bool careful = medium->offset < medium->careful_until;
        size_t size = careful ? lcz_at_most(rest_of_block(medium->fd), capacity) : capacity;
        ptrdiff_t count = lcz_os_read(medium->fd, data, size);
        int errnum = errno;
        if (count >= 0) {
            *got = (size_t)count;
            medium->offset += *got;
            return 0;
        }
        if (errnum != EINTR && !is_bad_block(errnum))
            return errnum;
        if (errnum != EINTR && careful)
            return give_zeros(medium, errnum, data, size, got);
        /* A file system may fail a whole read for one block anywhere in it. */
        if (errnum != EINTR)
            medium->careful_until = medium->offset + size;
        if (!lcz_progress_report(medium->progress, medium->error))
            return ECANCELED;
    }
}
