/* Moves the columns of a field between a page and a buffer, on the CPU. */
#ifndef LCZ_CODEC_CPU_GENERIC_COLUMNS_H
#define LCZ_CODEC_CPU_GENERIC_COLUMNS_H

#include "codec/cpu/generic/vectors.h"
#include "codec/pages/layout.h"

#define LCZ_TEMPLATE "codec/cpu/generic/columns.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

/* With a constant number of columns that fill their records, compilers use shuffles. */
TEAM_FN void W(move_records)(uint8_t *restrict page, WORD *restrict elements, size_t count,
                             uint32_t columns, bool loads) {
    for (size_t i = 0; i < count; i++) {
        UNROLLED (column, columns) {
            if (loads)
                elements[column * count + i] = W(load_word)(page + (i * columns + column) * WIDTH);
            else
                W(store_word)(page + (i * columns + column) * WIDTH, elements[column * count + i]);
        }
    }
}

TEAM_FN void W(move_columns)(lcz_columns all, WORD *elements, bool loads) {
    lcz_view view = all.first;
    const uint32_t filling =
        only_if(view.step == all.columns * WIDTH && !view.big_endian, all.columns);
    if (filling == 2) {
        W(move_records)(view.first, elements, view.count, 2, loads);
    } else if (filling == 3) {
        W(move_records)(view.first, elements, view.count, 3, loads);
    } else if (filling == 4) {
        W(move_records)(view.first, elements, view.count, 4, loads);
    } else {
        for (uint32_t column = 0; column < all.columns;
             column++, view.first += WIDTH, elements += view.count) {
            if (loads)
                W(load_view)(&view, elements);
            else
                W(store_view)(&view, (const uint8_t *)elements);
        }
    }
}

TEAM_STAGE void W(load_columns)(lcz_columns all, WORD *elements) {
    W(move_columns)(all, elements, true);
}

TEAM_STAGE void W(store_columns)(lcz_columns all, WORD *elements) {
    W(move_columns)(all, elements, false);
}

#endif
