/* Where the encoder may divide data that its plan leaves whole: a record's members into fields, and
 * a file's preamble from the numbers after it. */
#ifndef LCZ_CODEC_SECTIONS_DIVISIONS_H
#define LCZ_CODEC_SECTIONS_DIVISIONS_H

#include "codec/numeric/word.h"
#include "codec/planner/plan.h"

enum { GROUP_AS_PLANNED, GROUP_SINGLY, GROUP_BY_TYPE, GROUP_BY_KIN };
enum { KIN_LONGEST_RECORD = 128, KIN_SAMPLES = 64, KIN_REACH = 4 };
enum { PREAMBLE_BLOCK = 512, PREAMBLE_BLOCKS = 128, PREAMBLE_MIN_SECTION = 16 << 10 };

/* Members are kin if a value of one comes back in another, as a corner does in the next triangle.
 * They lie `shift` bytes apart, between the record's bytes `from` and `to`. */
typedef struct {
    uint32_t kind;
    uint32_t from, to, shift;
} lcz_grouping;

/* Where a walk over a record's members stands. */
typedef struct {
    uint32_t field, column, offset;
} member_place;

/* Tries vectors of 8 to 32 bytes. `shift` is 0 where there is no kin. */
TEAM_STAGE lcz_grouping find_kin(const uint8_t *first, uint32_t count, uint32_t bytes) {
    lcz_grouping found = {GROUP_BY_KIN, 0, 0, 0};
    const bool searchable = bytes <= KIN_LONGEST_RECORD && count > KIN_SAMPLES;
    for (uint32_t shift = 8; shift <= 32 && 2 * shift <= bytes && searchable && !found.shift;
         shift += 4) {
        uint32_t ends[2] = {0, 0};
        TEAM_FOR (offset, bytes - shift - 3) {
            uint32_t hits = 0;
            ROLLED for (uint32_t i = 0; i < KIN_SAMPLES * KIN_REACH; i++) {
                const uint32_t record =
                    spot_place(i / KIN_REACH, KIN_SAMPLES, count - 1 - KIN_REACH);
                const uint8_t *own = first + (record + KIN_REACH) * bytes + offset;
                const uint32_t x = load_loose_4(own + shift);
                hits +=
                    x == load_loose_4(own - (1 + i % KIN_REACH) * bytes) && x != load_loose_4(own);
            }
            ends[0] = max_u32(ends[0], only_if(hits >= KIN_SAMPLES / 8, bytes - offset));
            ends[1] = max_u32(ends[1], only_if(hits >= KIN_SAMPLES / 8, offset + shift + 4));
        }
        team_maxima(ends, 2);
        found.from = bytes - ends[0];
        found.to = ends[1];
        found.shift = only_if(found.to >= found.from + 2 * shift, shift);
    }
    return found;
}

/* Whether the member `at` joins the field `own`, which ends there. */
TEAM_FN bool joins_field(const lcz_record_plan *records, const lcz_grouping *grouping,
                         lcz_record_field own, member_place at) {
    if (grouping->kind < GROUP_BY_TYPE || at.field == records->count)
        return grouping->kind == GROUP_AS_PLANNED && at.column;
    const lcz_record_field next = records->fields[at.field];
    const bool edge =
        at.offset - grouping->from < own.width || grouping->to - at.offset < own.width;
    return next.width == own.width && next.big_endian == own.big_endian &&
           own.columns < UINT8_MAX && !(grouping->kind == GROUP_BY_KIN && edge);
}

/* It has the plan of its first member. */
TEAM_FN lcz_record_field next_field(const lcz_record_plan *records, const lcz_grouping *grouping,
                                    member_place *at) {
    lcz_record_field own = records->fields[at->field];
    own.columns = 0;
    do {
        own.columns++;
        at->offset += own.width;
        if (++at->column == records->fields[at->field].columns)
            at->field++, at->column = 0;
    } while (joins_field(records, grouping, own, *at));
    return own;
}

TEAM_FN uint32_t count_fields(const lcz_record_plan *records, const lcz_grouping *grouping) {
    uint32_t fields = 0;
    for (member_place at = {0, 0, 0}; at.field < records->count; fields++)
        (void)next_field(records, grouping, &at);
    return fields;
}

/* The distance between like elements of the field that ends at `end`. */
TEAM_FN uint32_t field_stride(const lcz_grouping *grouping, lcz_record_field own,
                              member_place end) {
    const bool kin = grouping->kind == GROUP_BY_KIN && end.offset > grouping->from + own.width &&
                     end.offset <= grouping->to && grouping->shift % own.width == 0 &&
                     own.columns * own.width % grouping->shift == 0;
    return kin ? grouping->shift / own.width : own.columns;
}

/* Of 16 elements in a block, how many change in their highest byte by more than 1. */
TEAM_FN uint32_t count_jumps(const uint8_t *block, const lcz_section_plan *plan) {
    const uint8_t *top = block + plan->head + (plan->big_endian ? 0 : plan->width - 1);
    uint32_t jumps = 0;
    ROLLED for (uint32_t i = 0; i < 16; i++, top += 3 * plan->width) jumps +=
        (uint8_t)(top[plan->stride * plan->width] - top[0] + 1) > 2;
    return jumps;
}

/* Among calm numbers a preamble shows by its jumps, and would spoil their codes. Returns where it
 * ends, or `size` for none. */
TEAM_STAGE uint32_t end_of_preamble(const uint8_t *src, uint32_t size,
                                    const lcz_section_plan *plan) {
    const uint32_t blocks = min_u32(size / 4 / PREAMBLE_BLOCK, PREAMBLE_BLOCKS);
    const uint32_t others = size / PREAMBLE_BLOCK - blocks - 2;
    uint32_t jumps[2] = {0, 0}; /* in the first blocks, and in as many of the others */
    uint32_t end = 0;
    TEAM_FOR (block, blocks) {
        const uint32_t own = count_jumps(src + block * PREAMBLE_BLOCK, plan);
        jumps[0] += own;
        jumps[1] += count_jumps(
            src + (blocks + spot_place(block, blocks, others - 1)) * PREAMBLE_BLOCK, plan);
        end = max_u32(end, only_if(own >= 4, block + 1));
    }
    team_sums(jumps, 2);
    team_maxima(&end, 1);
    const bool apart = end >= 2 && end < blocks && jumps[0] >= 3 * end && jumps[1] < blocks;
    return apart ? end * PREAMBLE_BLOCK : size;
}

#endif
