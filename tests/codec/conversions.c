/* Conversions that a compiler may get wrong in vectors. It needs nothing but headers. */
#include "codec/numeric/real.h"
#include "tests/support/check.h"

enum { COUNT = 64 };

/* Each lies just past the middle between two floats, and a double would round it to that middle. */
static void long_integers_round_once_to_floats(void) {
    static volatile uint64_t just_past = ((uint64_t)1 << 62) + ((uint64_t)1 << 38) + 1;
    uint64_t words[COUNT];
    float floats[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        words[i] = i % 2 ? 0 - just_past : just_past;
    for (size_t i = 0; i < COUNT; i++)
        floats[i] = signed_float_8(words[i]);
    for (size_t i = 0; i < COUNT; i++)
        CHECK_EQ(as_bits_4(floats[i]), as_bits_4(i % 2 ? -0x1.000002p62F : 0x1.000002p62F));
}

int main(void) {
    RUN_TEST(long_integers_round_once_to_floats);
    return 0;
}
