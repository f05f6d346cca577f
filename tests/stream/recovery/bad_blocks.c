/* A failing disk: reads that touch its bad blocks give an error. */
#include <errno.h>
#include <unistd.h>

#include "tests/faults/wrap.h"
#include "tests/stream/recovery/oracle.h"

enum { BLOCK = 4096 };

static struct {
    block bad;
    int errnum;          /* 0 for a sound disk */
    bool stops_short;    /* a read gives what stands before the bad blocks, as Linux's own do */
    bool only_on_return; /* they go bad after the first pass */
} disk;

static bool fails(off_t offset, size_t *size) {
    if (!disk.errnum || offset < 0 || (size_t)offset >= disk.bad.to ||
        (size_t)offset + *size <= disk.bad.from)
        return false;
    if (disk.stops_short && (size_t)offset < disk.bad.from) {
        *size = disk.bad.from - (size_t)offset;
        return false;
    }
    errno = disk.errnum;
    return true;
}

WRAP(ssize_t, read, (int fd, void *data, size_t size)) {
    bool failed = disk.errnum && !disk.only_on_return && fails(lseek(fd, 0, SEEK_CUR), &size);
    return failed ? -1 : real_read(fd, data, size);
}

WRAP(ssize_t, pread64, (int fd, void *data, size_t size, off_t offset)) {
    return fails(offset, &size) ? -1 : real_pread64(fd, data, size, offset);
}

static lcz_status recover_from_disk(bytes file, int errnum, bytes *out) {
    int from = file_of(file), to = file_of((bytes){0});
    disk.errnum = errnum;
    lcz_status status = recover_call(shared_context, from, to);
    disk.errnum = 0;
    *out = contents_of(to);
    close(from);
    close(to);
    return status;
}

/* The result must be that of a copy with zeros in the bad blocks. */
static void check_as_if_zeroed(const specimen *whole, specimen *zeroed) {
    bytes out = {0}, expected = {0};
    CHECK_EQ(recover_from_disk(whole->file, EIO, &out), LCZ_ERROR_CORRUPT);
    CHECK_SAYS(shared_context, strerror(EIO));
    CHECK_EQ(lcz_get_stat(shared_context, LCZ_STAT_ERRNO), EIO);
    size_t listed = loss_count;
    through_files(recover_call, shared_context, zeroed->file, &expected);
    CHECK_SAME(out, expected);
    CHECK_EQ(listed, loss_count);
    check_recovery(zeroed, FROM_FILE);
    free(out.data);
    free(expected.data);
}

static void a_bad_block_loses_only_what_it_touches(void) {
    specimen whole = {0};
    add_stream(&whole, noise(1, 40 * CHUNK), (framing){0});
    for (size_t at = 0; at < whole.file.size; at += BLOCK) {
        TEST_CASE(1, "from %zu", at);
        disk.bad = (block){at, at + (1 + at % 3) * BLOCK};
        disk.stops_short = at / BLOCK % 2;
        specimen zeroed = copy_of(&whole);
        edit(&zeroed, ZERO, at, disk.bad.to - at, &(test_random){0});
        check_as_if_zeroed(&whole, &zeroed);
    }
    free_specimen(&whole);
}

/* Chunks behind a gap are read again when their turn comes. */
static void a_block_may_go_bad_between_two_reads(void) {
    specimen whole = {0};
    add_stream(&whole, noise(2, 8 * CHUNK), (framing){0});
    edit(&whole, ZERO, whole.chunks[1].start, 8, &(test_random){0});
    specimen zeroed = copy_of(&whole);
    disk.bad = (block){whole.chunks[5].start + 100, whole.chunks[5].start + 200};
    edit(&zeroed, ZERO, disk.bad.from, 100, &(test_random){0});
    disk.only_on_return = true;
    check_as_if_zeroed(&whole, &zeroed);
    disk.only_on_return = false;
    free_specimen(&whole);
}

static void nothing_readable_and_other_errors_are_failures(void) {
    specimen whole = {0};
    add_stream(&whole, noise(3, 8 * CHUNK), (framing){0});
    for (int errnum = EIO; errnum; errnum = errnum == EIO ? ENODEV : 0) {
        bytes out = {0};
        disk.bad = errnum == EIO ? (block){0, SIZE_MAX} : (block){BLOCK, 2 * BLOCK};
        CHECK_EQ(recover_from_disk(whole.file, errnum, &out), LCZ_ERROR_READ);
        CHECK_EQ(lcz_get_stat(shared_context, LCZ_STAT_ERRNO), errnum);
        CHECK_EQ(loss_count, 0);
        free(out.data);
    }
    free_specimen(&whole);
}

void run_bad_block_tests(void) {
    RUN_TEST(a_bad_block_loses_only_what_it_touches);
    RUN_TEST(a_block_may_go_bad_between_two_reads);
    RUN_TEST(nothing_readable_and_other_errors_are_failures);
}
