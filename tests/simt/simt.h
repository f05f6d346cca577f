/* A SIMT emulator for testing kernels without a GPU. Kernels compile as host C++ against
 * include/cuda_runtime.h. Each GPU thread is a coroutine that runs until it must meet others, and
 * each multiprocessor is a host thread that runs one block at a time. A deadlock, or threads that
 * meet at different barriers or collectives, abort the program with a message. */
#ifndef LCZ_TESTS_SIMT_SIMT_H
#define LCZ_TESTS_SIMT_SIMT_H

#include <cstddef>
#include <cstdint>
#include <functional>

namespace simt {

/* Which thread runs next. Correct kernels give the same result in every order. */
enum class Order { forward, reversed, seeded };

/* Change these only between launches. The comments name the environment variables that set them. */
struct Settings {
    unsigned warp_size = 32;         /* SIMT_WARP_SIZE: 32 or 64 */
    Order order = Order::forward;    /* SIMT_ORDER: forward, reversed, or a seed */
    uint64_t seed = 1;               /* for Order::seeded */
    unsigned multiprocessors = 3;    /* SIMT_MULTIPROCESSORS */
    size_t shared_bytes = 227 << 10; /* SIMT_SHARED_BYTES: the most that a block may have */
    unsigned architecture = 90;
    bool refuse_pinning = false; /* SIMT_REFUSE_PINNING: 1 */
    long failing_call = 0;       /* SIMT_FAILING_CALL: counts down; the call that reaches 0 fails */
};

Settings &settings();

struct Index {
    unsigned x, y, z;
};

struct Place {
    Index thread, block;
    int warp_size;
    uint8_t *shared;
};

extern __thread Place place;

inline uint8_t *dynamic_shared() {
    return place.shared;
}

/* Runs `kernel` once for each thread of a one-dimensional grid, and returns when all have ended. */
void launch(unsigned blocks, unsigned threads, size_t shared_bytes,
            const std::function<void()> &kernel);

enum class Collective { sync, ballot, shuffle, match, add, bit_or, bit_and, bit_xor, min, max };

/* Waits for the warp's lanes in `mask`. `source` is the lane that a shuffle reads. */
uint64_t meet_lanes(Collective collective, uint64_t mask, uint64_t value, unsigned source = 0);

/* Waits for the block's threads, which must all come from one `line`, and counts their votes. */
unsigned meet_block(bool vote, int line);

/* Lets every other thread run. A loop that waits on memory must call it, through __nanosleep. */
void nap();

[[noreturn]] void fail(const char *what);

} // namespace simt

#endif
