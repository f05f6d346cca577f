/* Writes a bitmap: as it is, or as the gaps between some of its bits. */
#ifndef LCZ_CODEC_CUDA_RESIDENT_BITMAPS_ENCODE_CUH
#define LCZ_CODEC_CUDA_RESIDENT_BITMAPS_ENCODE_CUH

#include "codec/cuda/resident/series_encode.cuh"

/* `bits` are on chip, and `set` of them are ones. The list in `work` stays. */
TEAM_STAGE void write_bitmap(const uint32_t *bits, uint32_t count, uint32_t set) {
    team_state_is_shared(bits);
    const uint32_t groups = group_count(count);
    uint32_t changes = 0;
    TEAM_FOR (group, groups)
        changes += count_bits(listed_in_group(bits, count, BITMAP_CHANGES, group));
    team_sums(&changes, 1);
    const lcz_page_bitmap header = choose_bitmap(count, set, changes);
    write_front(
        [&](page_cursor *out, lcz_page_field *) { page_write(out, &header, sizeof header); });
    if (header.form == BITMAP_RAW) {
        if (TEAM_RANK == 0)
            hold_series({0, 0, (uint32_t)(bits - on_chip()->codes), groups, 0, 0, false}, false, 0,
                        false);
        team_sync();
        send_series();
        return;
    }
    parked_line list;
    uint32_t done = 0;
    /* Coded as wider elements, the gaps give the same bytes, and more threads share them. */
    const bool parks = warp_has_any_4(header.gaps + 4U);
    if (parks)
        park(&list);
    /* The gaps are the differences of these. */
    TEAM_ROUNDS (group, groups) {
        uint32_t own = group < groups ? listed_in_group(bits, count, header.form, group) : 0;
        for (uint32_t index = team_advance(&done, count_bits(own)); own; own &= own - 1, index++)
            work_at_4(index) = group * LCZ_GROUP + lowest_bit(own) - index;
    }
    team_sync();
    write_series_4(header.gaps, 0, 1, false, side_style(encoder()->rice_gain, header.gaps));
    if (parks)
        unpark(&list);
}

#endif
