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

/* Of a version that has fitted. */
TEAM_FN uint32_t version_size(const contest *rivals, const payload_out *version) {
    return version->at - rivals->start - rivals->best;
}

TEAM_STAGE void judge_version(contest *rivals, const payload_out *version, bool fits) {
    const uint32_t best = rivals->best;
    const uint32_t size = rivals->last = fits ? version_size(rivals, version) : UINT32_MAX;
    team_sync();
    if (size >= (best ? best : UINT32_MAX))
        return;
    uint8_t *place = version->base + rivals->start;
    TEAM_FOR (i, only_if(best != 0, size / 8))
        store_word_8(place + 8 * i, load_word_8(place + best + 8 * i));
    team_sync();
    rivals->best = size;
    rivals->out->at = rivals->start + size;
}

#endif
