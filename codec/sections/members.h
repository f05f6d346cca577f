/* Moves a field's elements between a chunk and a buffer. In a section of records a field may have
 * several columns, whose elements take turns, and elements of three bytes, which are held in four.
 */
#ifndef LCZ_CODEC_SECTIONS_MEMBERS_H
#define LCZ_CODEC_SECTIONS_MEMBERS_H

#include "codec/numeric/narrow.h"
#include "codec/sections/stages.h"

typedef struct {
    lcz_view view; /* of the first column */
    uint32_t width, columns;
    bool is_unsigned; /* how three bytes are widened */
} lcz_member_view;

TEAM_FN uint32_t held_width(const lcz_member_view *member) {
    return member->width + (member->width == 3);
}

TEAM_FN uint32_t member_elements(const lcz_member_view *member) {
    return member->view.count * member->columns;
}

#define LCZ_TEMPLATE "codec/sections/members.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

TEAM_FN void W(move_element)(const lcz_member_view *member, uint8_t *at, WORD *x, bool loads) {
    const bool swaps = member->view.big_endian;
    if (WIDTH == 4 && member->width == 3 && loads)
        *x = (WORD)load_narrow(at, swaps, member->is_unsigned);
    else if (WIDTH == 4 && member->width == 3)
        store_narrow(at, swaps, (uint32_t)*x);
    else if (loads)
        *x = swaps ? W(swap_bytes)(W(load_loose)(at)) : W(load_loose)(at);
    else
        W(store_loose)(at, swaps ? W(swap_bytes)(*x) : *x);
}

TEAM_FN void W(move_member)(const lcz_member_view *given, uint8_t *work, bool loads) {
    const lcz_member_view member = *given;
    lcz_view view = member.view;
    if (member.width == WIDTH && (member.columns == 1 || member.columns * WIDTH == view.step)) {
        view.count *= member.columns;
        view.step /= member.columns;
        if (loads)
            W(load_view)(&view, (WORD *)work);
        else
            W(store_view)(&view, work);
        return;
    }
    team_sync();
    TEAM_FOR (record, view.count) {
        ROLLED for (uint32_t column = 0; column < member.columns; column++)
            W(move_element)(&member, view.first + record * view.step + column * member.width,
                            (WORD *)work + record * member.columns + column, loads);
    }
    team_sync();
}

#endif
