/* Switches stacks, and tells AddressSanitizer about it. */
#include "tests/simt/fiber.h"
#include "tests/simt/simt.h"

#include <sys/mman.h>

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define SIMT_ASAN
#endif
#endif
#if defined(__SANITIZE_ADDRESS__) || defined(SIMT_ASAN)
#include <sanitizer/asan_interface.h>
#else
/* NOLINTBEGIN(bugprone-reserved-identifier): the names are the sanitizer's. */
#define __sanitizer_start_switch_fiber(save, stack, size) ((void)(save))
#define __sanitizer_finish_switch_fiber(save, stack, size) ((void)(save))
#define __asan_unpoison_memory_region(stack, size) ((void)0)
/* NOLINTEND(bugprone-reserved-identifier) */
#endif

#if defined(__x86_64__)
/* Saves the six registers that the System V ABI has a callee keep, and swaps stacks. */
extern "C" void simt_swap_stacks(void **save, void *load);
asm(R"(
    .pushsection .text
    .globl simt_swap_stacks
    .hidden simt_swap_stacks
    .type simt_swap_stacks, @function
simt_swap_stacks:
    .irp name, rbp, rbx, r12, r13, r14, r15
    push %\name
    .endr
    mov %rsp, (%rdi)
    mov %rsi, %rsp
    .irp name, r15, r14, r13, r12, rbx, rbp
    pop %\name
    .endr
    ret
    .popsection
)");
#endif

namespace simt {
namespace {

constexpr size_t GUARD_BYTES = 64 << 10;
constexpr size_t MAPPING_BYTES = 320 << 10;

thread_local Fiber *leaving, *entering;

} // namespace

Fiber::~Fiber() {
    if (mapping_ == nullptr)
        return;
    __asan_unpoison_memory_region(stack_, stack_size_);
    munmap(mapping_, MAPPING_BYTES);
}

void Fiber::start(void (*entry)()) {
    if (mapping_ == nullptr) {
        void *mapping = mmap(nullptr, MAPPING_BYTES, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (mapping == MAP_FAILED || mprotect(mapping, GUARD_BYTES, PROT_NONE) != 0)
            fail("no memory for a thread's stack");
        mapping_ = static_cast<char *>(mapping);
    }
    /* Stacks that all end at the same offset in a page would fight over a few cache sets. */
    size_t stagger = reinterpret_cast<uintptr_t>(mapping_) / MAPPING_BYTES % 64 * 320;
    entry_ = entry;
    stack_ = mapping_ + GUARD_BYTES;
    stack_size_ = MAPPING_BYTES - GUARD_BYTES - stagger;
    /* The frames that the last run never left are still marked. */
    constexpr size_t ABANDONED_BYTES = 2048;
    char *top = mapping_ + GUARD_BYTES + stack_size_;
    __asan_unpoison_memory_region(top - ABANDONED_BYTES, ABANDONED_BYTES);
    (void)ABANDONED_BYTES;
#if defined(__x86_64__)
    /* Six registers, where to go, and a null return address that aligns the stack as a call does.
     */
    void **frame = reinterpret_cast<void **>(top) - 8;
    for (int i = 0; i < 8; i++)
        frame[i] = nullptr;
    frame[6] = reinterpret_cast<void *>(&begin);
    saved_ = static_cast<void *>(frame);
#else
    getcontext(&saved_);
    saved_.uc_stack.ss_sp = top - stack_size_;
    saved_.uc_stack.ss_size = stack_size_;
    makecontext(&saved_, begin, 0);
#endif
}

void Fiber::begin() {
    entering->arrive(nullptr);
    entering->entry_();
}

void Fiber::arrive(void *fake_stack) {
    __sanitizer_finish_switch_fiber(fake_stack, &leaving->stack_, &leaving->stack_size_);
}

void Fiber::switch_to(Fiber &next, bool last) {
    void *fake_stack = nullptr;
    leaving = this;
    entering = &next;
    __sanitizer_start_switch_fiber(last ? nullptr : &fake_stack, next.stack_, next.stack_size_);
#if defined(__x86_64__)
    simt_swap_stacks(&saved_, next.saved_);
#else
    swapcontext(&saved_, &next.saved_);
#endif
    arrive(fake_stack);
}

} // namespace simt
