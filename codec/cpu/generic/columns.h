/* Moves the columns of a field between a chunk and a buffer, on the CPU. */
#ifndef LCZ_CODEC_CPU_GENERIC_COLUMNS_H
#define LCZ_CODEC_CPU_GENERIC_COLUMNS_H

#include "codec/numeric/narrow.h"
#include "codec/numeric/word.h"
#include "codec/pages/layout.h"

TEAM_STAGE void load_narrow_columns(lcz_columns all, bool is_unsigned, uint32_t *elements) {
    const lcz_view view = all.first;
    for (size_t column = 0; column < all.columns; column++) {
        for (size_t i = 0; i < view.count; i++)
            *elements++ =
                load_narrow(view.first + i * view.step + 3 * column, view.big_endian, is_unsigned);
    }
}

TEAM_STAGE void store_narrow_columns(lcz_columns all, const uint32_t *elements) {
    const lcz_view view = all.first;
    for (size_t column = 0; column < all.columns; column++) {
        for (size_t i = 0; i < view.count; i++)
            store_narrow(view.first + i * view.step + 3 * column, view.big_endian, *elements++);
    }
}

#define LCZ_TEMPLATE "codec/cpu/generic/columns.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

/* `step`, `columns` and `swaps` are constants in the cases for which compilers use shuffles. */
TEAM_FN void W(move_records)(uint8_t *restrict first, WORD *restrict elements, size_t count,
                             size_t step, uint32_t columns, bool swaps, bool loads) {
    for (size_t i = 0; i < count; i++) {
        UNROLLED (column, columns) {
            uint8_t *outer = first + i * step + (size_t)column * WIDTH;
            const WORD x = loads ? W(load_word)(outer) : elements[column * count + i];
            const WORD y = swaps ? W(swap_bytes)(x) : x;
            if (loads)
                elements[column * count + i] = y;
            else
                W(store_word)(outer, y);
        }
    }
}

TEAM_FN void W(move_columns)(lcz_columns all, WORD *elements, bool loads) {
    uint8_t *first = all.first.first;
    const size_t count = all.first.count;
    const size_t step = all.first.step;
    const uint32_t filling =
        only_if(step == all.columns * WIDTH && !all.first.big_endian, all.columns);
    if (filling == 1)
        memcpy(loads ? (void *)elements : first, loads ? first : (void *)elements, count * WIDTH);
    else if (filling == 2)
        W(move_records)(first, elements, count, 2 * WIDTH, 2, false, loads);
    else if (filling == 3)
        W(move_records)(first, elements, count, 3 * WIDTH, 3, false, loads);
    else if (filling == 4)
        W(move_records)(first, elements, count, 4 * WIDTH, 4, false, loads);
    else if (step == WIDTH)
        W(move_records)(first, elements, count, WIDTH, 1, true, loads);
    else
        for (size_t i = 0; i < all.columns; i++, first += WIDTH, elements += count)
            W(move_records)(first, elements, count, step, 1, all.first.big_endian, loads);
}

TEAM_STAGE void W(load_columns)(lcz_columns all, WORD *elements) {
    W(move_columns)(all, elements, true);
}

TEAM_STAGE void W(store_columns)(lcz_columns all, WORD *elements) {
    W(move_columns)(all, elements, false);
}

TEAM_FN void W(load_view)(const lcz_view *view, WORD *elements) {
    W(load_columns)((lcz_columns){*view, 1}, elements);
}

TEAM_FN void W(store_view)(const lcz_view *view, uint8_t *work) {
    W(store_columns)((lcz_columns){*view, 1}, (WORD *)work);
}

#endif
