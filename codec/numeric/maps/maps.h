/* The maps that work on one element alone, a row each. */
#ifndef LCZ_CODEC_NUMERIC_MAPS_MAPS_H
#define LCZ_CODEC_NUMERIC_MAPS_MAPS_H

#include "codec/numeric/maps/affine.h"
#include "codec/numeric/maps/grid.h"
#include "codec/numeric/maps/ordered.h"
#include "codec/numeric/maps/printed.h"
#include "codec/numeric/maps/rotated.h"
#include "codec/numeric/maps/scaled.h"
#include "codec/numeric/maps/significant.h"

/* ROW(kind, its check, what prepares it), for each width. */
#define MAP_KINDS_1(ROW)                                                                           \
    ROW(LCZ_MAP_AFFINE, affine_valid, affine_prepare)                                              \
    ROW(LCZ_MAP_ORDERED, ordered_valid, needs_nothing)                                             \
    ROW(LCZ_MAP_ROTATED, rotated_valid, needs_nothing)
#define MAP_KINDS_2 MAP_KINDS_1
#define MAP_KINDS_4(ROW)                                                                           \
    MAP_KINDS_2(ROW)                                                                               \
    ROW(LCZ_MAP_SCALED, scaled_valid, scaled_prepare)                                              \
    ROW(LCZ_MAP_GRID, grid_valid, needs_nothing)                                                   \
    ROW(LCZ_MAP_SIGNIFICANT, significant_valid, needs_nothing)
#define MAP_KINDS_8(ROW) MAP_KINDS_4(ROW) ROW(LCZ_MAP_PRINTED, printed_valid, printed_prepare)

/* ROW(form, forward, inverse, argument). Preparing a map may change its kind to a cheaper form. */
#define MAP_FORMS_1(ROW, argument)                                                                 \
    ROW(LCZ_MAP_AFFINE, affine_forward, affine_inverse, argument)                                  \
    ROW(LCZ_MAP_ORDERED, ordered_forward, ordered_inverse, argument)                               \
    ROW(LCZ_MAP_ROTATED, rotated_forward, rotated_inverse, argument)
#define MAP_FORMS_2 MAP_FORMS_1
#define MAP_FORMS_4(ROW, argument)                                                                 \
    MAP_FORMS_2(ROW, argument)                                                                     \
    ROW(MAP_SHIFTED, shifted_forward, shifted_inverse, argument)                                   \
    ROW(LCZ_MAP_SCALED, scaled_forward, scaled_inverse, argument)                                  \
    ROW(MAP_STEPPED, scaled_forward, stepped_inverse, argument)                                    \
    ROW(LCZ_MAP_GRID, scaled_forward, stepped_inverse, argument)                                   \
    ROW(LCZ_MAP_SIGNIFICANT, significant_forward, significant_inverse, argument)
#define MAP_FORMS_8(ROW, argument)                                                                 \
    MAP_FORMS_4(ROW, argument)                                                                     \
    ROW(MAP_SCALED_SINGLE, scaled_forward, single_inverse, argument)                               \
    ROW(LCZ_MAP_PRINTED, printed_forward, printed_inverse, argument)

#define MAP_VALID_CASE(kind, valid, prepare)                                                       \
    if (map.form == (kind))                                                                        \
        return W(valid)(&map);
#define MAP_PREPARE_CASE(which, valid, prepare)                                                    \
    if (kind == (which))                                                                           \
        W(prepare)(&map);
#define MAP_FORWARD_CASE(which, forward, inverse, x)                                               \
    if (form == (which))                                                                           \
        return W(forward)(map, x);
#define MAP_INVERSE_CASE(which, forward, inverse, k)                                               \
    if (form == (which))                                                                           \
        return W(inverse)(map, k);
#define MAP_CALL_CASE(which, forward, inverse, call)                                               \
    case which: {                                                                                  \
        enum { form = (which) };                                                                   \
        call;                                                                                      \
        break;                                                                                     \
    }

/* Runs `call`, which names `form`, with a map's form as a constant, so that its loops are compiled
 * once for each. It does nothing for the identity. */
#define BY_MAP_FORM(value, call)                                                                   \
    switch (value) { W(MAP_FORMS)(MAP_CALL_CASE, call) default : break; }

#define LCZ_TEMPLATE "codec/numeric/maps/maps.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

TEAM_FN void W(needs_nothing)(const W(map) * map) {
    (void)map;
}

TEAM_FN W(map) W(map_as_given)(uint32_t kind, uint32_t shift, const lcz_field_constants *given) {
    const W(map) map = {kind, shift, (WORD)given->a, (WORD)given->b, (WORD)given->c, 0, 0};
    return map;
}

TEAM_FN bool W(map_valid)(uint32_t kind, uint32_t shift, const lcz_field_constants *constants) {
    const W(map) map = W(map_as_given)(kind, shift, constants);
    W(MAP_KINDS)(MAP_VALID_CASE);
    return kind == LCZ_MAP_IDENTITY && shift == 0;
}

TEAM_FN W(map) W(make_map)(uint32_t kind, uint32_t shift, const lcz_field_constants *constants) {
    W(map) map = W(map_as_given)(kind, shift, constants);
    W(MAP_KINDS)(MAP_PREPARE_CASE);
    return map;
}

TEAM_FN WORD W(map_forward)(const W(map) * map, uint32_t form, WORD x) {
    W(MAP_FORMS)(MAP_FORWARD_CASE, x);
    return x;
}

TEAM_FN WORD W(map_inverse)(const W(map) * map, uint32_t form, WORD k) {
    W(MAP_FORMS)(MAP_INVERSE_CASE, k);
    return k;
}

/* Whether the inverse gives back every element. */
TEAM_FN bool W(map_is_exact)(const W(map) * map, uint32_t form) {
    return (form == LCZ_MAP_ORDERED || form == LCZ_MAP_ROTATED) && map->shift == 0;
}

/* Sets a map up for one group. `grids` are the words of a grid map. */
TEAM_FN void W(enter_group)(W(map) * map, uint32_t form, const uint8_t *grids, uint32_t group) {
#if WIDTH >= 4
    if (form == LCZ_MAP_GRID)
        W(enter_grid)(map, W(load_loose)(grids + group / GRID_GROUPS * WIDTH));
#else
    (void)map, (void)form, (void)grids, (void)group;
#endif
}

#endif
