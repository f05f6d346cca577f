/* The emulator exposes the kernel faults that it is there to find. */
#include "codec/cuda/primitives/warp.cuh"
#include "tests/support/check.h"

#include <csignal>
#include <sys/wait.h>
#include <unistd.h>

/* Threads that read thread 0's value, with or without the barrier that they need. */
static unsigned count_stale_readers(simt::Order order, bool barrier) {
    unsigned stale = 0;
    simt::settings().order = order;
    simt::launch(1, 128, 4, [&] {
        uint8_t *value = simt::dynamic_shared();
        if (threadIdx.x == 0)
            *value = 1;
        if (barrier)
            __syncthreads();
        stale += *value != 1 ? 1 : 0;
    });
    return stale;
}

static void other_orders_expose_a_missing_barrier() {
    CHECK_EQ(count_stale_readers(simt::Order::forward, false), 0);
    for (simt::Order order : {simt::Order::reversed, simt::Order::seeded}) {
        CHECK(count_stale_readers(order, false) > 0);
        CHECK_EQ(count_stale_readers(order, true), 0);
    }
}

static bool aborts(void (*kernel)()) {
    pid_t child = fork();
    CHECK(child >= 0);
    if (child == 0) {
        simt::launch(1, 64, 0, kernel);
        _exit(0);
    }
    int status = 0;
    CHECK_EQ(waitpid(child, &status, 0), child);
    return WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT;
}

static void two_barriers() {
    if (threadIdx.x < 32)
        __syncthreads();
    if (threadIdx.x >= 32)
        __syncthreads();
}

static void divergent_threads_abort() {
    CHECK(!aborts([] { warp_sync(); }));
    CHECK(aborts([] { threadIdx.x == 5 ? __syncthreads() : warp_sync(); }));
    CHECK(aborts([] { threadIdx.x == 5 ? (void)lcz_lanes_ballot(true) : warp_sync(); }));
    CHECK(aborts(two_barriers));
}

/* Block 0 cannot end until block 1 has run. */
static void blocks_run_side_by_side() {
    unsigned flag = 0;
    simt::launch(2, 64, 0, [&] {
        if (blockIdx.x == 1)
            atomicAdd(&flag, 1U);
        while (atomicAdd(&flag, 0U) < 64)
            __nanosleep(1);
    });
    CHECK_EQ(flag, 64);
}

int main() {
    RUN_TEST(divergent_threads_abort);
    RUN_TEST(other_orders_expose_a_missing_barrier);
    RUN_TEST(blocks_run_side_by_side);
    return 0;
}
