/* The order of the values in a dictionary. */
#ifndef LCZ_CODEC_NUMERIC_ORDER_H
#define LCZ_CODEC_NUMERIC_ORDER_H

#include "codec/numeric/word.h"

#define LCZ_TEMPLATE "codec/numeric/order.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

/* Keys sort as unsigned numbers in the order of the values. For integers the seam of that order
 * is put opposite `centre`, which serves signed and unsigned ones alike. */
typedef struct {
    bool is_float;
    WORD centre;
} W(order);

TEAM_FN WORD W(sort_key)(W(order) order, WORD x) {
    return (WORD)((order.is_float ? W(flip_negative)(x) : (WORD)(x - order.centre)) ^ W(top_bit)());
}

TEAM_FN WORD W(key_value)(W(order) order, WORD key) {
    key ^= W(top_bit)();
    return order.is_float ? W(flip_negative)(key) : (WORD)(key + order.centre);
}

/* The place of a key among `count` that are sorted and include it. */
TEAM_FN uint32_t W(rank_of_key)(const WORD *keys, uint32_t count, WORD key) {
    uint32_t rank = 0;
    for (uint32_t left = count; left > 1; left -= left / 2)
        rank += keys[rank + left / 2] <= key ? left / 2 : 0;
    return rank;
}

#endif
