/* Temporary files go to $TMPDIR, or else to /var/tmp, since /tmp is often held in memory. */
#include "cli/archive/spool.h"

#include "cli/failures.h"
#include "cli/messages.h"
#include "cli/transfer.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *spool_folder(void) {
    const char *chosen = getenv("TMPDIR");
    if (chosen && *chosen)
        return chosen;
    return access("/var/tmp", W_OK) == 0 ? "/var/tmp" : "/tmp";
}

bool spool_open(int *fd) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/lcz-XXXXXX", spool_folder());
    *fd = mkostemp(path, O_CLOEXEC);
    if (*fd < 0)
        return fail_errno(spool_folder(), "cannot create a temporary file");
    (void)unlink(path);
    return true;
}

static bool put_data(void *user, const void *data, size_t size) {
    return check_write(write_all(*(int *)user, data, size), spool_folder());
}

data_sink spool_sink(int *fd) {
    return (data_sink){.put = put_data, .user = fd};
}

bool spool_rewind(int fd, int64_t *size) {
    *size = lseek(fd, 0, SEEK_CUR);
    return (*size >= 0 && lseek(fd, 0, SEEK_SET) == 0) || fail_errno(spool_folder(), "cannot seek");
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
