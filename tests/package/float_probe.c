/* Exits with the number of the first rule of IEEE 754 that its compiler's flags break, or 0. */
#include "format/portable.h"

static volatile double zero = 0, one = 1, three = 3, five = 5, large = 0x1p53, least = 0x1p-1074;
static volatile double near_one = 1 + 0x1p-30;

int main(void) {
    const double not_a_number = zero / zero, big = large, factor = near_one;
    const volatile double square = near_one * near_one, quotient = five / three;
    const bool holds[] = {
        __builtin_isnan(not_a_number), (one + big) - big == 0,     five / 3 == quotient,
        factor * factor - square == 0, least * one * 0x1p1000 > 0,
    };
    for (size_t rule = 0; rule < sizeof holds / sizeof *holds; rule++)
        if (!holds[rule])
            return (int)rule + 1;
    return 0;
}
