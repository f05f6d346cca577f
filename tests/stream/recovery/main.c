/* Recovery and repair. This file has the failing allocations, which the linker's --wrap sends
 * through the functions below. */
#include "tests/stream/recovery/oracle.h"

/* Only the call under test counts, not the threads that serve its pipes. */
static _Thread_local long allocations_until_failure = -1;
static long failing_allocation;
static bool failure_was_reached;
static fd_call call_under_test;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker fixes these names. */
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *old, size_t size);
void *__real_malloc(size_t size);

void *__wrap_calloc(size_t count, size_t size) {
    return allocations_until_failure-- == 0 ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *old, size_t size) {
    return allocations_until_failure-- == 0 ? NULL : __real_realloc(old, size);
}

void *__wrap_malloc(size_t size) {
    return allocations_until_failure-- == 0 ? NULL : __real_malloc(size);
}
/* NOLINTEND(bugprone-reserved-identifier) */

static lcz_status with_failing_allocation(lcz_context *context, int in, int out) {
    allocations_until_failure = failing_allocation;
    lcz_status status = call_under_test(context, in, out);
    failure_was_reached = allocations_until_failure < 0;
    allocations_until_failure = -1;
    return status;
}

static long fail_each_allocation(bytes file, bool piped) {
    bytes expected = {0}, out = {0};
    CHECK_EQ(through_files(call_under_test, NULL, file, &expected), LCZ_ERROR_CORRUPT);
    for (failing_allocation = 0, failure_was_reached = true; failure_was_reached;
         failing_allocation++) {
        TEST_CASE(failing_allocation, "piped: %d", piped);
        lcz_status status = piped
                                ? through_pipes(with_failing_allocation, NULL, file, 1, true, &out)
                                : through_files(with_failing_allocation, NULL, file, &out);
        if (status == LCZ_ERROR_CORRUPT)
            CHECK_EQ(out.size, expected.size);
        else
            CHECK(failure_was_reached && status == LCZ_ERROR_MEMORY);
        CHECK_LE(out.size, expected.size);
        CHECK_BYTES(out.data, expected.data, out.size);
    }
    free(expected.data);
    free(out.data);
    return failing_allocation - 1;
}

static void each_allocation_may_fail(void) {
    specimen victim = {0};
    add_stream(&victim, sample(1, 12 * CHUNK), (framing){5, 2, LCZ_RECORD_KIND_USER});
    drop_chunk(&victim, 9);
    swap_chunks(&victim, 3, 6);
    long cases = 0;
    for (int i = 0; i < 4; i++) {
        call_under_test = i / 2 ? repair_call : recover_call;
        long allocations = fail_each_allocation(victim.file, i % 2);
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
    printf("%zu recoveries held against the oracle\n", recoveries_checked());
    RUN_TEST(each_allocation_may_fail);
    lcz_context_destroy(shared_context);
    return 0;
}
