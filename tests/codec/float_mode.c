/* The engine under a caller's rounding and flushing, which each processor sets in its own way. */
#include "tests/codec/spans.h"

#include <fenv.h>
#ifdef __x86_64__
#include <xmmintrin.h>
#endif

static engine_set engines;

static void set_flush_to_zero(bool flush) {
#ifdef __x86_64__
    const unsigned both = 0x8040; /* for results and for operands */
    _mm_setcsr(flush ? _mm_getcsr() | both : _mm_getcsr() & ~both);
#elif defined(__aarch64__)
    __asm__ volatile("msr fpcr, %0" : : "r"((unsigned long)flush << 24));
#else
    (void)flush;
#endif
}

static void the_callers_float_mode_changes_nothing_and_is_kept(void) {
    static const char *const names[] = {"decimals/4", "decimals/8",       "stepped/4",
                                        "printed/8",  "special-floats/4", "smooth/2"};
    static const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    static uint8_t src[40000];
    for (uint32_t i = 0; i < 36 * engines.count; i++) {
        const lcz_codec_options options = lcz_level_options(5 + i / 18 % 2);
        lcz_cpu *cpu = engines.cpus[i / 36];
        TEST_CASE(i, "%s", names[i % 6]);
        test_fill(names[i % 6], i, src, sizeof src);
        encoded_span usual = encode_span(cpu, &options, src, sizeof src);
        set_flush_to_zero(true);
        CHECK_EQ(fesetround(modes[i / 6 % 3]), 0);
        CHECK_EQ(feclearexcept(FE_ALL_EXCEPT), 0);
        encoded_span span = encode_span(cpu, &options, src, sizeof src);
        check_span_decodes(cpu, &usual, src);
        CHECK_EQ(fetestexcept(FE_ALL_EXCEPT), 0);
        volatile float third = 1;
        third /= 3;
        CHECK_EQ(third == 0x1.555556p-2F, modes[i / 6 % 3] == FE_UPWARD);
        CHECK_EQ(fegetround(), modes[i / 6 % 3]);
        CHECK_EQ(fesetround(FE_TONEAREST), 0);
        set_flush_to_zero(false);
        check_same_span(&span, &usual);
        free_span(&span);
        free_span(&usual);
    }
}

int main(void) {
    engines = open_engines();
    RUN_TEST(the_callers_float_mode_changes_nothing_and_is_kept);
    close_engines(&engines);
    return 0;
}
