/* A store through a mapping moves a file's times only if it makes a clean page dirty. On a disk,
 * pages are clean again after half a minute or so; in a file system in memory, never. */
#include "cli/changes.h"

#include "cli/transfer.h"
#include "os/writers.h"

#include <time.h>
#include <xxhash.h>

/* With room for a slow disk. It also covers a clock too coarse to tell two writes apart. */
enum { SETTLED_SECONDS = 600 };

bool times_can_miss_a_write(int fd, const lcz_os_status *status) {
    return status->changed.tv_sec > time(NULL) - SETTLED_SECONDS || lcz_os_times_can_lag(fd);
}

int digest_file(int fd, uint64_t size, uint64_t *digest) {
    static char block[256 << 10];
    *digest = 0;
    size_t got = sizeof block;
    for (uint64_t done = 0; done < size && got == sizeof block; done += got) {
        size_t wanted = size - done < sizeof block ? (size_t)(size - done) : sizeof block;
        int error = read_all_at(fd, block, wanted, done, &got);
        if (error)
            return error;
        *digest = XXH3_64bits_withSeed(block, got, *digest);
    }
    return 0;
}
