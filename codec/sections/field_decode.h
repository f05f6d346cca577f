/* Decodes one field into team->work. */
#ifndef LCZ_CODEC_SECTIONS_FIELD_DECODE_H
#define LCZ_CODEC_SECTIONS_FIELD_DECODE_H

#include "codec/sections/distances.h"
#include "codec/sections/field_undo.h"

#define LCZ_TEMPLATE "codec/sections/field_decode.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

TEAM_FN bool W(decode_mask)(lcz_team *team, payload_in *in, uint32_t kind, uint32_t count,
                            uint32_t *masked) {
    uint32_t set;
    if (kind && !decode_bitmap(team, in, team->mask, count, &set))
        return false;
    *masked = kind ? set : 0;
#if WIDTH >= 4
    return kind != LCZ_MASK_MATCH || decode_distances(team, in, *masked);
#else
    return kind != LCZ_MASK_MATCH;
#endif
}

TEAM_STAGE lcz_verdict W(decode_field)(lcz_team *team, payload_in *in, uint32_t count) {
    const uint32_t start = in->at;
    lcz_field_header header;
    lcz_field_constants constants = {0, 0, 0, 0};
    if (!payload_read(in, &header, sizeof header))
        return LCZ_VERDICT_MALFORMED;
    if (header.mask >= LCZ_MASK_KINDS || header.map >= LCZ_MAP_KINDS)
        return LCZ_VERDICT_UNSUPPORTED;
    if ((field_has_constants(&header) && !payload_read(in, &constants, sizeof constants)) ||
        !W(map_valid)(header.map, header.shift, &constants) || header.distinct > count ||
        header.patched > (header.map != LCZ_MAP_IDENTITY))
        return LCZ_VERDICT_MALFORMED;

    WORD *values = (WORD *)team->values;
    const uint8_t *grids = NULL;
    uint32_t masked;
    uint32_t lag;
    if (!W(decode_mask)(team, in, header.mask, count, &masked) ||
        !W(decode_patches)(team, in, &header, header.distinct ? header.distinct : count, &grids) ||
        (header.distinct && !W(decode_series)(team, in, values, header.distinct, NULL, 0, &lag)) ||
        in->at - start != header.series_at)
        return LCZ_VERDICT_MALFORMED;
    if (header.distinct && header.map)
        W(undo_map)(team, &header, &constants, values, header.distinct, grids);
    return W(decode_series)(team, in, (WORD *)team->work, count, header.mask ? team->mask : NULL,
                            masked, &lag) &&
                   in->at - start == header.size &&
                   W(undo_front)(team, &header, &constants, grids, count, lag)
               ? LCZ_VERDICT_GOOD
               : LCZ_VERDICT_MALFORMED;
}

#endif
