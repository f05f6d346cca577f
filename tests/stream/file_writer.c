/* Files written through mappings, as they are when threads queue for pwrite. */
#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

#include "stream/output.h"
#include "tests/stream/harness.h"

enum { PIECES = 5, PIECE = 300 * KIB + 1 };

typedef enum { NO_FAULT, FORBIDDEN, SHORTENED } fault_kind;

static bytes original;
static fault_kind fault;
static int file, copies, failed_copies;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker fixes these names. */
ssize_t __real_process_vm_writev(pid_t pid, const struct iovec *from, unsigned long from_count,
                                 const struct iovec *to, unsigned long to_count,
                                 unsigned long flags);

/* A page past the file's end faults as one that a full file system cannot supply. */
ssize_t __wrap_process_vm_writev(pid_t pid, const struct iovec *from, unsigned long from_count,
                                 const struct iovec *to, unsigned long to_count,
                                 unsigned long flags) {
    if (fault == SHORTENED)
        CHECK_EQ(ftruncate(file, PIECE + PIECE / 2), 0);
    errno = EPERM;
    ssize_t copied = fault == FORBIDDEN
                         ? -1
                         : __real_process_vm_writev(pid, from, from_count, to, to_count, flags);
    copies++;
    failed_copies += copied != (ssize_t)from->iov_len;
    return copied;
}
/* NOLINTEND(bugprone-reserved-identifier) */

static void write_crowded(int fd, fault_kind chosen) {
    lcz_error error = {0};
    lcz_output output = lcz_output_to_descriptor(file = fd, false, NULL);
    fault = chosen;
    copies = failed_copies = 0;
    lcz_output_open(&output);
    output.file.backlog = LCZ_FILE_BACKLOG;
    for (size_t at = 0; at < original.size; at += PIECE)
        CHECK(lcz_output_write(&output, original.data + at, PIECE, &error));
    lcz_output_close(&output, &error);
    CHECK_OK(error.status);
}

static void check_holds(int fd, size_t size) {
    bytes contents = contents_of(fd);
    CHECK_EQ(contents.size, size);
    CHECK_BYTES(contents.data, original.data, original.size);
    free(contents.data);
    close(fd);
}

static void mapped_pieces_land_and_the_reserve_is_cut_off(void) {
    write_crowded(file_of((bytes){0}), NO_FAULT);
    CHECK(copies == PIECES - 1 && failed_copies == 0);
    check_holds(file, original.size);
}

static void a_failed_mapping_gives_way_to_pwrite_without_a_signal(void) {
    for (fault_kind each = FORBIDDEN; each <= SHORTENED; each++) {
        write_crowded(file_of((bytes){0}), each);
        CHECK(copies == 1 && failed_copies == 1);
        check_holds(file, original.size);
    }
}

static void files_that_cannot_be_cut_back_get_no_reserve(void) {
    int longer = file_of((bytes){0}), sealed = memfd_create("sealed", MFD_ALLOW_SEALING);
    CHECK(ftruncate(longer, (off_t)4 * MIB) == 0 && fcntl(sealed, F_ADD_SEALS, F_SEAL_SHRINK) == 0);
    write_crowded(longer, NO_FAULT);
    check_holds(longer, 4 * MIB);
    write_crowded(sealed, NO_FAULT);
    check_holds(sealed, original.size);
}

int main(void) {
    if (__real_process_vm_writev(getpid(), NULL, 0, NULL, 0, 0) != 0) {
        printf("skipped: process_vm_writev: %s\n", strerror(errno));
        return TEST_SKIPPED;
    }
    original = sample(1, (size_t)PIECES * PIECE);
    RUN_TEST(mapped_pieces_land_and_the_reserve_is_cut_off);
    RUN_TEST(a_failed_mapping_gives_way_to_pwrite_without_a_signal);
    RUN_TEST(files_that_cannot_be_cut_back_get_no_reserve);
    free(original.data);
    return 0;
}
