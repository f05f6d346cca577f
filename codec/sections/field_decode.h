/* Decodes one field into team->work. */
#ifndef LCZ_CODEC_SECTIONS_FIELD_DECODE_H
#define LCZ_CODEC_SECTIONS_FIELD_DECODE_H

#include "codec/sections/dictionary.h"
#include "codec/sections/distances.h"
#include "codec/sections/mapping.h"

/* Whether undoing the first lag has given the repeats their values already. Equal integers become
 * equal elements, unless the map or a patch tells them apart. */
TEAM_FN bool repeats_stand(const lcz_team *team, const lcz_field_header *header,
                           uint32_t first_lag) {
    const bool pointwise = header->distinct || (header->map != LCZ_MAP_GRID && !header->patched);
    return first_lag == 1 && pointwise && !bit_at(team->mask, 0);
}

#define LCZ_TEMPLATE "codec/sections/field_decode.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

/* Undoes the dictionary or else the map, and then the mask, in team->work. */
TEAM_STAGE bool W(finish_field)(lcz_team *team, const lcz_field_header *header,
                                const lcz_field_constants *constants, const uint8_t *grids,
                                uint32_t count, uint32_t first_lag) {
    WORD *elements = (WORD *)team->work;
    if (header->distinct)
        W(look_up_ranks)(elements, count, (const WORD *)team->values, header->distinct);
    else if (header->map)
        W(undo_map)(team, header, constants, elements, count, grids);
    if (header->mask == LCZ_MASK_FILL)
        W(fill_masked)(elements, count, team->mask, (WORD)constants->fill);
    if (header->mask == LCZ_MASK_REPEAT && !repeats_stand(team, header, first_lag))
        W(hold)(elements, count, 1, team->mask);
#if WIDTH >= 4
    if (header->mask == LCZ_MASK_MATCH)
        return W(copy_matches)(elements, count, team->mask, (const uint32_t *)team->each);
#endif
    return true;
}

TEAM_STAGE lcz_verdict W(decode_field)(lcz_team *team, payload_in *in, uint32_t count) {
    const uint32_t start = in->at;
    lcz_field_header header;
    lcz_field_constants constants = {0, 0, 0, 0};
    if (!payload_read(in, &header, sizeof header))
        return LCZ_VERDICT_MALFORMED;
    if (header.mask >= LCZ_MASK_KINDS ||
        (header.map >= LCZ_MAP_KINDS && !(team->extended && header.map == LCZ_MAP_SIGNIFICANT)))
        return LCZ_VERDICT_UNSUPPORTED;
    const uint32_t sum_lag = only_if(team->extended, header.patched >> 1);
    header.patched = (uint8_t)(header.patched - 2 * sum_lag);
    if ((field_has_constants(&header) && !payload_read(in, &constants, sizeof constants)) ||
        !W(map_valid)(header.map, header.shift, &constants) || header.distinct > count ||
        header.patched > (header.map != LCZ_MAP_IDENTITY))
        return LCZ_VERDICT_MALFORMED;

    WORD *values = (WORD *)team->values;
    const uint8_t *grids = NULL;
    uint32_t masked = 0;
    uint32_t lag;
    if ((header.mask && !decode_mask(team, in, count, &masked)) ||
        (header.mask == LCZ_MASK_MATCH && (WIDTH < 4 || !decode_distances(team, in, masked))) ||
        !W(decode_patches)(team, in, &header, header.distinct ? header.distinct : count, &grids) ||
        (header.distinct && !W(decode_series)(team, in, values, header.distinct, NULL, 0, &lag)) ||
        in->at - start != header.series_at)
        return LCZ_VERDICT_MALFORMED;
    if (header.distinct && header.map)
        W(undo_map)(team, &header, &constants, values, header.distinct, grids);
    const uint32_t *mask = header.mask ? team->mask : NULL;
    if (!W(decode_series)(team, in, (WORD *)team->work, count, mask, masked, &lag) ||
        in->at - start != header.size ||
        !W(finish_field)(team, &header, &constants, grids, count, lag))
        return LCZ_VERDICT_MALFORMED;
    if (sum_lag && sum_lag < count)
        W(accumulate)((WORD *)team->work, count, sum_lag, NULL);
    return LCZ_VERDICT_GOOD;
}

#endif
