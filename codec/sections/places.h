/* Lists of rising places, which pipeline 6 stores as a series of the gaps between them, and the
 * masks that it stores as the places of their edges. The lists pass through team->list. */
#ifndef LCZ_CODEC_SECTIONS_PLACES_H
#define LCZ_CODEC_SECTIONS_PLACES_H

#include "codec/sections/bitmap.h"
#include "codec/sections/series_decode.h"
#include "codec/sections/series_encode.h"

/* Writes the places of the `listed` bits that are set among the `count` of team->marks. */
TEAM_STAGE bool encode_places(lcz_team *team, payload_out *out, uint32_t count, uint32_t listed) {
    uint32_t *places = (uint32_t *)team->list;
    uint32_t done = 0;
    TEAM_ROUNDS (group, group_count(count)) {
        uint32_t bits = group < group_count(count) ? team->marks[group] : 0;
        for (uint32_t at = team_advance(&done, count_bits(bits)); bits; bits &= bits - 1)
            places[at++] = group * LCZ_GROUP + lowest_bit(bits);
    }
    difference_4(places, listed, 1, NULL);
    const lcz_series_plan plan = side_plan(1);
    return encode_series_4(team, out, places, listed, NULL, 0, &plan);
}

/* Returns whether the places rise, and stay below `count`. */
TEAM_STAGE bool decode_places(lcz_team *team, payload_in *in, uint32_t count, uint32_t listed) {
    uint32_t *places = (uint32_t *)team->list;
    uint32_t lag;
    if (!decode_series_4(team, in, places, listed, NULL, 0, &lag))
        return false;
    accumulate_4(places, listed, 1, NULL);
    bool bad = false;
    TEAM_FOR (i, listed)
        bad = bad || places[i] >= count || (i && places[i] <= places[i - 1]);
    return !team_any(bad);
}

/* Writes team->mask in layers or as its edges, whichever is smaller. */
TEAM_STAGE bool encode_mask(lcz_team *team, payload_out *out, uint32_t count) {
    const payload_out start = *out;
    const bool fits = encode_bitmap(team, out, team->mask, count);
    TEAM_FOR (group, group_count(count))
        team->marks[group] = team->mask[group] ^
                             (team->mask[group] << 1 | (group ? team->mask[group - 1] >> 31 : 0));
    const lcz_bitmap_header header = {LCZ_EDGES_DEPTH, {trim_bitmap(team->marks, count), 0, 0}};
    if (!fits || header.kept[0] < ENTROPY_MIN_COUNT || header.kept[0] > count / 4)
        return fits;
    payload_out edges = {start.base, start.at, out->at - LCZ_RECORD_ALIGNMENT};
    if (payload_write(&edges, &header, sizeof header) &&
        encode_places(team, &edges, count, header.kept[0])) {
        out->at = edges.at;
        return true;
    }
    team_sync();
    *out = start;
    return encode_bitmap(team, out, team->mask, count);
}

TEAM_STAGE bool decode_mask(lcz_team *team, payload_in *in, uint32_t count, uint32_t *masked) {
    payload_in ahead = *in;
    lcz_bitmap_header header;
    if (!team->extended || !payload_read(&ahead, &header, sizeof header) ||
        header.depth != LCZ_EDGES_DEPTH)
        return decode_bitmap(team, in, team->mask, count, masked);
    *in = ahead;
    const uint32_t edges = header.kept[0];
    TEAM_FOR (group, group_count(count))
        team->mask[group] = 0;
    if (edges - 1 >= count / 4 || header.kept[1] || header.kept[2] ||
        !decode_places(team, in, count, edges))
        return false;
    TEAM_FOR (i, edges) {
        const uint32_t place = ((const uint32_t *)team->list)[i];
        (void)team_set_bits(&team->mask[place / LCZ_GROUP], 1U << place % LCZ_GROUP);
    }
    team_sync();
    uint32_t done = 0;
    TEAM_ROUNDS (group, group_count(count)) {
        uint32_t bits = group < group_count(count) ? team->mask[group] : 0;
        bits ^= team_advance(&done, count_bits(bits)) & 1;
        EACH (step, 5)
            bits ^= bits << (1U << step);
        if (group < group_count(count))
            team->mask[group] = bits;
    }
    *masked = trim_bitmap(team->mask, count);
    return true;
}

#endif
