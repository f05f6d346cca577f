/* Copies a file in one of several ways: the yardstick for the tools, whose limit is I/O. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bench/harness.h"
#include "bench/parallel.h"

enum { BLOCK_BYTES = 2 << 20 };

typedef struct {
    int in, out;
    bool map_in, map_out;
} copy;

static void require(bool succeeded, const char *call) {
    if (!succeeded)
        bench_die(call, errno ? strerror(errno) : "stopped short");
}

static uint8_t *map(int fd, int protection, size_t offset, size_t size) {
    void *bytes = mmap(NULL, size, protection, MAP_SHARED, fd, (off_t)offset);
    require(bytes != MAP_FAILED, "mmap");
    return bytes;
}

static void copy_slice(void *user, size_t offset, size_t size) {
    const copy *c = user;
    uint8_t *source = c->map_in ? map(c->in, PROT_READ, offset, size) : NULL;
    uint8_t *target = c->map_out ? map(c->out, PROT_READ | PROT_WRITE, offset, size) : NULL;
    uint8_t *buffer = bench_alloc(BLOCK_BYTES);
    for (size_t at = 0; at < size; at += BLOCK_BYTES) {
        const size_t count = size - at < BLOCK_BYTES ? size - at : BLOCK_BYTES;
        const off_t position = (off_t)(offset + at);
        uint8_t *block = source ? source + at : target ? target + at : buffer;
        if (!source)
            require(pread(c->in, block, count, position) == (ssize_t)count, "pread");
        if (!target)
            require(pwrite(c->out, block, count, position) == (ssize_t)count, "pwrite");
        else if (source)
            memcpy(target + at, block, count);
    }
    free(buffer);
    require(!source || munmap(source, size) == 0, "munmap");
    require(!target || munmap(target, size) == 0, "munmap");
}

int main(int argc, char **argv) {
    if (argc != 6 || !bench_listed("pread,mmap", argv[1]) || !bench_listed("pwrite,mmap", argv[2]))
        bench_die("usage", "plain_copy pread|mmap pwrite|mmap THREADS SOURCE NEW_FILE");
    const char *number = argv[3];
    const int threads = bench_next_number(&number);
    copy c = {.map_in = strcmp(argv[1], "mmap") == 0, .map_out = strcmp(argv[2], "mmap") == 0};
    struct stat info;
    require((c.in = open(argv[4], O_RDONLY)) >= 0 && fstat(c.in, &info) == 0, argv[4]);
    require((c.out = open(argv[5], O_RDWR | O_CREAT | O_EXCL, 0600)) >= 0, argv[5]);
    require(ftruncate(c.out, info.st_size) == 0, argv[5]);
    bench_in_parallel(copy_slice, &c, (size_t)info.st_size, threads ? threads : 1);
    require(close(c.out) == 0, argv[5]);
    return 0;
}
