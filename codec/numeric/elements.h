/* Reads the elements in a team's buffer. A GPU may keep those in an order of its own, so the code
 * that resident kernels share with the CPU reaches them only through these functions. */
#ifndef LCZ_CODEC_NUMERIC_ELEMENTS_H
#define LCZ_CODEC_NUMERIC_ELEMENTS_H

#include "codec/numeric/groups.h"
#include "codec/numeric/word.h"

/* How many elements a thread takes at once. */
#define RUN (TEAM_RUN_BYTES / WIDTH < 32 ? TEAM_RUN_BYTES / WIDTH : 32U)
/* `at` is the first element of each run. */
#define EACH_RUN(at, group)                                                                        \
    ROLLED for (uint32_t at = (group)*LCZ_GROUP; (at) != ((group) + 1) * LCZ_GROUP; (at) += RUN)

#define LCZ_TEMPLATE "codec/numeric/elements.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

TEAM_FN WORD W(element_at)(const WORD *elements, uint32_t index) {
    return W(load_word)(team_buffer_at(elements, index * WIDTH));
}

/* `at` is a multiple of RUN. */
TEAM_FN void W(load_run)(const WORD *elements, uint32_t at, WORD *run) {
    const uint8_t *first = team_buffer_at(elements, at * WIDTH);
#ifdef __cplusplus
    memcpy(run, TEAM_ALIGNED_TO(first, 16), RUN * WIDTH);
#else
    /* GCC would copy in pieces of 16 bytes, which a wider load then has to wait for. */
    UNROLLED (i, RUN)
        run[i] = W(load_word)(first + i * WIDTH);
#endif
}

#endif
