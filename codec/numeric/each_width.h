/* Includes the header named by LCZ_TEMPLATE once for each element width. In it WIDTH is the
 * element's bytes, WORD and SIGNED_WORD are its types, and W(name) is name_1 to name_8.
 *
 * A template names itself after its own includes, so it is used like any other header:
 *
 *     #ifndef GUARD
 *     #define GUARD
 *     ...includes, and what does not depend on the width...
 *     #define LCZ_TEMPLATE "this/file.h"
 *     #include "codec/numeric/each_width.h"
 *     #elif defined(WIDTH)
 *     ...the template...
 *     #endif */
#ifndef W
#define LCZ_JOIN_NOW(a, b) a##_##b
#define LCZ_JOIN(a, b) LCZ_JOIN_NOW(a, b)
#define W(name) LCZ_JOIN(name, WIDTH)
#define WORD W(word)
#define SIGNED_WORD W(signed_word)
#define BITS (8 * WIDTH)
/* Calls the version of a function for a width that is known only at run time. */
#define BY_WIDTH(width, name, ...)                                                                 \
    ((width) == 1   ? name##_1(__VA_ARGS__)                                                        \
     : (width) == 2 ? name##_2(__VA_ARGS__)                                                        \
     : (width) == 4 ? name##_4(__VA_ARGS__)                                                        \
                    : name##_8(__VA_ARGS__))
typedef uint8_t word_1;
typedef uint16_t word_2;
typedef uint32_t word_4;
typedef uint64_t word_8;
typedef int8_t signed_word_1;
typedef int16_t signed_word_2;
typedef int32_t signed_word_4;
typedef int64_t signed_word_8;
#endif

#define WIDTH 1
#include LCZ_TEMPLATE
#undef WIDTH
#define WIDTH 2
#include LCZ_TEMPLATE
#undef WIDTH
#define WIDTH 4
#include LCZ_TEMPLATE
#undef WIDTH
#define WIDTH 8
#include LCZ_TEMPLATE
#undef WIDTH
#undef LCZ_TEMPLATE
