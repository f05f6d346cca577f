/* Keeps the smallest of several versions of one part of a payload. */
#ifndef LCZ_CODEC_SECTIONS_CONTEST_H
#define LCZ_CODEC_SECTIONS_CONTEST_H

#include "codec/sections/cursor.h"

/* Each version is written behind the best so far, and moves into its place if it is smaller. */
typedef struct {
    payload_out *out;
    uint32_t start;
    uint32_t best; /* its size; 0 while none has fitted */
    uint32_t last; /* the size of the last version, or UINT32_MAX */
} contest;

TEAM_FN contest open_contest(payload_out *out) {
    const contest opened = {out, out->at, 0, UINT32_MAX};
    return opened;
}

TEAM_FN payload_out next_version(const contest *rivals) {
    const payload_out room = {rivals->out->base, rivals->start + rivals->best,
                              rivals->out->end + rivals->best};
    return room;
}

/* Returns whether the version wins. It has to be smaller by `margin` 1024ths. */
TEAM_STAGE bool judge_version(contest *rivals, const payload_out *version, bool fits,
                              uint32_t margin) {
    const uint32_t best = rivals->best;
    const uint32_t size = rivals->last = fits ? version->at - rivals->start - best : UINT32_MAX;
    team_sync();
    if (!fits || (best && size + best / 16 * margin / 64 >= best))
        return false;
    uint8_t *place = version->base + rivals->start;
    TEAM_FOR (i, only_if(best != 0, size / 8))
        store_word_8(place + 8 * i, load_word_8(place + best + 8 * i));
    team_sync();
    rivals->best = size;
    rivals->out->at = rivals->start + size;
    return true;
}

#endif
