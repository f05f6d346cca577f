/* Coroutines with their own stacks. A kernel switches millions of times, and swapcontext makes a
 * system call each time, so x86-64 has its own switch. */
#ifndef LCZ_TESTS_SIMT_FIBER_H
#define LCZ_TESTS_SIMT_FIBER_H

#include <cstddef>

#if !defined(__x86_64__)
#include <ucontext.h>
#endif

namespace simt {

/* Until it is started, a Fiber stands for the host thread that first switches away from it. */
class Fiber {
  public:
    Fiber() = default;
    Fiber(const Fiber &) = delete;
    Fiber &operator=(const Fiber &) = delete;
    ~Fiber();

    /* The next switch to this fiber calls `entry`, which must never return. */
    void start(void (*entry)());
    /* Suspends this fiber, which is the running one; for good when `last`. */
    void switch_to(Fiber &next, bool last = false);

  private:
    static void begin();
    void arrive(void *fake_stack);

    void (*entry_)() = nullptr;
    char *mapping_ = nullptr;
    const void *stack_ = nullptr;
    size_t stack_size_ = 0;
#if defined(__x86_64__)
    void *saved_ = nullptr;
#else
    ucontext_t saved_;
#endif
};

} // namespace simt

#endif
