/* A sparse member's holes stay holes, and so do long runs of zeros in any other. */
#include "cli/archive/file_data.h"

#include "cli/failures.h"
#include "cli/transfer.h"
#include "os/descriptor.h"

#include <errno.h>
#include <string.h>

enum { HOLE_BYTES = 32 << 10 };

static bool put_dense(void *user, const void *data, size_t size) {
    file_data *file = user;
    return check_write(write_all(file->fd, data, size), file->name);
}

static bool skip(void *user, uint64_t size) {
    ((file_data *)user)->position += size;
    return true;
}

static bool put_run(file_data *file, const char *data, size_t size) {
    if (size > 0 && lcz_os_seek(file->fd, (int64_t)file->position, SEEK_SET) < 0)
        return check_write(errno, file->name);
    file->position += size;
    return put_dense(file, data, size);
}

static bool put_sparse(void *user, const void *data, size_t size) {
    file_data *file = user;
    const char *run = data, *end = run + size;
    for (const char *at = run, *next = NULL; at < end; at = next) {
        size_t room = HOLE_BYTES - (size_t)((file->position + (size_t)(at - run)) % HOLE_BYTES);
        size_t block = room < (size_t)(end - at) ? room : (size_t)(end - at);
        next = at + block;
        if (*at != 0 || memcmp(at, at + 1, block - 1) != 0)
            continue;
        if (!put_run(file, run, (size_t)(at - run)))
            return false;
        file->position += block;
        run = next;
    }
    return put_run(file, run, (size_t)(end - run));
}

bool write_member(file_data *file, const tar_member *member) {
    if (!file->sparse)
        return read_member(member, &(data_sink){put_dense, NULL, file});
    if (!read_member(member, &(data_sink){put_sparse, skip, file}))
        return false;
    bool ends_in_hole = lcz_os_seek(file->fd, 0, SEEK_CUR) != (int64_t)file->position;
    return !ends_in_hole || lcz_os_resize(file->fd, file->position) ||
           check_write(errno, file->name);
}
