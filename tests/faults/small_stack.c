/* The library on a thread whose stack is small, which is also the default for new threads. */
#include <pthread.h>
#include <unistd.h>

#include "tests/stream/harness.h"
#include "tests/support/data.h"

/* The guard is wide, so that no frame can reach over it. */
enum { STACK_BYTES = 64 * KIB, GUARD_BYTES = 4 * MIB };

static void every_kind_round_trips_at_every_level(void) {
    static uint8_t raw[40 * KIB];
    const bytes original = {raw, sizeof raw, 0};
    lcz_context *context = new_context(1);
    for (size_t i = 0; i < test_data_count(); i++) {
        const test_data data = test_data_at(i);
        test_data_fill(&data, i, raw, sizeof raw);
        for (int level = 1; level <= 9; level++) {
            TEST_CASE(i, "%s at level %d", data.name, level);
            CHECK_OK(lcz_set(context, LCZ_PARAM_LEVEL, level));
            bytes packed = compressed(context, original);
            check_restores(context, packed, original);
            free(packed.data);
        }
    }
    lcz_context_destroy(context);
}

static lcz_status recover(lcz_context *context, int in, int out) {
    return lcz_recover_fd(context, in, out, NULL, NULL);
}

static void threads_seeking_and_recovery_give_the_bytes_back(void) {
    bytes original = sample(1, 2 * SPAN + 1), packed = {0}, out = {0};
    lcz_context *context = new_context(3);
    CHECK_OK(lcz_set(context, LCZ_PARAM_LEVEL, 9));
    CHECK_OK(through_files(lcz_compress_fd, context, original, &packed));
    CHECK_OK(through_pipes(lcz_decompress_fd, context, packed, 1, true, &out));
    CHECK_SAME(out, original);
    CHECK_OK(decode_seeking(context, packed, &out));
    CHECK_SAME(out, original);
    packed.data[0] ^= 1;
    CHECK(through_files(recover, context, packed, &out) != LCZ_OK);
    CHECK_SAME(out, original);
    lcz_context_destroy(context);
    free(original.data);
    free(packed.data);
    free(out.data);
}

static void *run_tests(void *unused) {
    RUN_TEST(every_kind_round_trips_at_every_level);
    RUN_TEST(threads_seeking_and_recovery_give_the_bytes_back);
    return unused;
}

int main(void) {
    pthread_attr_t attributes;
    pthread_t thread;
    const long least = sysconf(_SC_THREAD_STACK_MIN);
    CHECK_EQ(pthread_attr_init(&attributes), 0);
    CHECK_EQ(
        pthread_attr_setstacksize(&attributes, (size_t)(least > STACK_BYTES ? least : STACK_BYTES)),
        0);
    CHECK_EQ(pthread_attr_setguardsize(&attributes, GUARD_BYTES), 0);
    CHECK_EQ(pthread_setattr_default_np(&attributes), 0);
    CHECK_EQ(pthread_create(&thread, NULL, run_tests, NULL), 0);
    CHECK_EQ(pthread_join(thread, NULL), 0);
    CHECK_EQ(pthread_attr_destroy(&attributes), 0);
    return 0;
}
