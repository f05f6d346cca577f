/* Recovery and repair. This file has the failing allocations. */
#include <unistd.h>

#include "tests/faults/allocations.h"
#include "tests/stream/recovery/oracle.h"

/* The file must fit the pipe, since a thread that fed it would share the count of allocations. */
static int pipe_of(bytes file) {
    int ends[2];
    CHECK(pipe(ends) == 0 && file.size <= 32 * KIB);
    CHECK(write(ends[1], file.data, file.size) == (ssize_t)file.size && close(ends[1]) == 0);
    return ends[0];
}

/* Returns whether the call came as far as the allocation that fails. */
static bool check_with_failure(fd_call call, int in, long number, bytes expected) {
    int to = file_of((bytes){0});
    allocations_until_failure = number;
    lcz_status status = call(NULL, in, to);
    bool reached = allocations_until_failure < 0;
    allocations_until_failure = -1;
    bytes out = contents_of(to);
    if (status == LCZ_ERROR_CORRUPT)
        CHECK_EQ(out.size, expected.size);
    else
        CHECK(reached && status == LCZ_ERROR_MEMORY && out.size <= expected.size);
    CHECK_BYTES(out.data, expected.data, out.size);
    free(out.data);
    close(in);
    close(to);
    return reached;
}

static long fail_each_allocation(fd_call call, bytes file, bool piped) {
    bytes expected = {0};
    long number = 0;
    CHECK_EQ(through_files(call, NULL, file, &expected), LCZ_ERROR_CORRUPT);
    do
        TEST_CASE(number, "piped: %d", piped);
    while (check_with_failure(call, (piped ? pipe_of : file_of)(file), number++, expected));
    free(expected.data);
    return number - 1;
}

static void each_allocation_may_fail(void) {
    specimen victim = {0};
    add_stream(&victim, sample(1, 12 * CHUNK), (framing){5, 2, LCZ_RECORD_KIND_USER});
    drop_chunk(&victim, 9);
    swap_chunks(&victim, 3, 6);
    long cases = 0;
    for (int i = 0; i < 4; i++) {
        long allocations =
            fail_each_allocation(i / 2 ? repair_call : recover_call, victim.file, i % 2);
        CHECK(allocations >= 10);
        cases += allocations;
    }
    printf("%ld failing allocations\n", cases);
    free_specimen(&victim);
}

int main(void) {
    shared_context = new_context(1);
    run_random_damage_tests();
    run_extreme_tests();
    run_repair_tests();
    run_bad_block_tests();
    printf("%zu recoveries held against the oracle\n", recoveries_checked());
    RUN_TEST(each_allocation_may_fail);
    lcz_context_destroy(shared_context);
    return 0;
}
