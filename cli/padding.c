/* From the front the library counts the zeros. For random access they are found from the end. */
#include "cli/padding.h"

#include "cli/messages.h"
#include "cli/transfer.h"

#include <errno.h>
#include <inttypes.h>

/* Each structure is a multiple of this long, and its last such unit is never all zeros. */
enum { UNIT_BYTES = 16 };

static void warn_of_zeros(const source *in, uint64_t count) {
    say(SAY_WARNING, in->name,
        "ignored %" PRIu64 " zero bytes at its end: padding, or an append that was lost", count);
}

lcz_status forgive_padding(const settings *chosen, const source *in, lcz_status status) {
    uint64_t zeros = lcz_get_stat(chosen->context, LCZ_STAT_TRAILING_ZEROS);
    if (status != LCZ_ERROR_CORRUPT || zeros == 0 || chosen->mode == MODE_TEST)
        return status;
    warn_of_zeros(in, zeros);
    return LCZ_OK;
}

static int read_source(void *user, void *data, size_t size, uint64_t offset) {
    size_t got = 0;
    int error = read_all_at(((const source *)user)->fd, data, size, offset, &got);
    return error || got == size ? error : EIO;
}

static uint64_t size_without_zeros(const source *in) {
    static char block[16 << 10];
    uint64_t end = source_size(in);
    for (size_t left = 0; left == 0 && end > 0;) {
        left = end < sizeof block ? (size_t)end : sizeof block;
        if (read_source((void *)in, block, left, end - left) != 0)
            return source_size(in);
        for (; left > 0 && block[left - 1] == 0; left--)
            end--;
    }
    return (end + UNIT_BYTES - 1) / UNIT_BYTES * UNIT_BYTES;
}

lcz_status open_seekable(const settings *chosen, const source *in, lcz_seekable **file) {
    lcz_status status = lcz_seekable_open_fd(chosen->context, in->fd, file);
    if ((status != LCZ_ERROR_TRUNCATED && status != LCZ_ERROR_CORRUPT) || chosen->mode == MODE_TEST)
        return status;
    uint64_t size = size_without_zeros(in);
    if (size >= source_size(in))
        return status;
    status = lcz_seekable_open_callback(chosen->context, read_source, (void *)in, size, file);
    if (status == LCZ_OK)
        warn_of_zeros(in, source_size(in) - size);
    return status;
}
