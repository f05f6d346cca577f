/* Temporary files, and copying from them. */
#include "cli/archive/spool.h"

#include "cli/failures.h"
#include "cli/messages.h"
#include "cli/transfer.h"
#include "os/descriptor.h"
#include "os/folders.h"

#include <string.h>

bool spool_open(int *fd) {
    return (*fd = lcz_os_open_temporary()) >= 0 ||
           fail_errno(lcz_os_temporary_folder(), "cannot create a temporary file");
}

static bool put_data(void *user, const void *data, size_t size) {
    return check_write(write_all(*(int *)user, data, size), lcz_os_temporary_folder());
}

data_sink spool_sink(int *fd) {
    return (data_sink){.put = put_data, .user = fd};
}

bool spool_rewind(int fd, int64_t *size) {
    *size = lcz_os_seek(fd, 0, SEEK_CUR);
    return (*size >= 0 && lcz_os_seek(fd, 0, SEEK_SET) == 0) ||
           fail_errno(lcz_os_temporary_folder(), "cannot seek");
}

bool copy_descriptor(int fd, const char *name, const data_sink *sink) {
    static char block[128 << 10];
    for (size_t got = sizeof block; got == sizeof block;) {
        int error = read_all(fd, block, sizeof block, &got);
        if (error)
            return fail(name, "cannot read: %s", strerror(error));
        if (!sink->put(sink->user, block, got))
            return false;
    }
    return true;
}
