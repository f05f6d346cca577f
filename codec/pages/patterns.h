/* What depends on an element's index, and so is taken off a field before anything else. */
#ifndef LCZ_CODEC_PAGES_PATTERNS_H
#define LCZ_CODEC_PAGES_PATTERNS_H

#include "codec/numeric/elements.h"
#include "codec/pages/layout.h"

#define LCZ_TEMPLATE "codec/pages/patterns.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

/* Takes the pattern off, or `restores` it. It starts and ends with a barrier. */
TEAM_STAGE void W(apply_pattern)(WORD *elements, uint32_t count, lcz_pattern pattern,
                                 bool restores) {
    const WORD step = (WORD)(restores ? pattern.term : 0 - pattern.term);
    const WORD tail = (WORD)pattern.term;
    team_sync();
    TEAM_FOR (i, only_if(pattern.kind == PATTERN_RAMP, count)) {
        WORD *x = (WORD *)team_buffer_at(elements, i * WIDTH);
        *x = (WORD)(*x + W(multiply)((WORD)i, step));
    }
    /* Grooming spares zeros and the fill value. Their whole tails are spared, so that it is its own
     * reverse. */
    TEAM_FOR (i, only_if(pattern.kind != PATTERN_RAMP, count)) {
        WORD *x = (WORD *)team_buffer_at(elements, i * WIDTH);
        const bool groomed = ((i ^ pattern.kind) % 2 == 0) &
                             ((WORD)((*x ^ pattern.spared) & ~tail) != 0) &
                             ((WORD)((*x & ~tail) << 1) != 0);
        *x ^= groomed ? tail : 0;
    }
    team_sync();
}

#endif
