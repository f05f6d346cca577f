/* Bitmaps, compressed by repetition elimination. A byte is expected to repeat the last bit before
 * it; only the others are kept, and the bitmap that marks them is compressed the same way. */
#ifndef LCZ_CODEC_SECTIONS_BITMAP_H
#define LCZ_CODEC_SECTIONS_BITMAP_H

#include "codec/numeric/low_bits.h"
#include "codec/sections/cursor.h"
#include "codec/sections/memory.h"

enum { BITMAP_WORTH_A_LAYER = 96 };

TEAM_FN uint32_t bitmap_bytes(uint32_t bits) {
    return (bits + 63) / 64 * 8;
}

/* Clears the bits past `count`, to the end of the bitmap, and counts the others. */
TEAM_STAGE uint32_t trim_bitmap(uint32_t *bits, uint32_t count) {
    uint32_t groups = group_count(count);
    uint32_t set = 0;
    TEAM_FOR (group, bitmap_bytes(count) / 4) {
        if (group + 1 >= groups)
            bits[group] = group < groups ? bits[group] & group_bits(group, count) : 0;
        set += count_bits(bits[group]);
    }
    team_sums(&set, 1);
    return set;
}

TEAM_FN uint32_t unexpected_bytes(uint64_t eight, uint32_t before) {
    const uint64_t differing = eight ^ ((eight << 1 | before >> 7) & BYTE_ONES) * 255;
    const uint64_t low = 127 * BYTE_ONES;
    const uint64_t tops = (((differing & low) + low) | differing) >> 7 & BYTE_ONES;
    return (uint32_t)(tops * 0x0102040810204080U >> 56);
}

/* Writes at most `room` kept bytes, and returns how many there are. */
TEAM_STAGE uint32_t eliminate_bytes(const uint8_t *bytes, uint32_t size, uint8_t *marks,
                                    uint8_t *kept, uint32_t room) {
    uint32_t done = 0;
    TEAM_ROUNDS (i, round_up(size / 8, 8)) {
        uint64_t eight = i < size / 8 ? load_word_8(bytes + 8 * i) : 0;
        uint32_t mark = i < size / 8 ? unexpected_bytes(eight, i ? bytes[8 * i - 1] : 0) : 0;
        uint32_t at = team_advance(&done, count_bits(mark));
        if (i < round_up(size / 8, 8))
            marks[i] = (uint8_t)mark;
        for (; mark && at < room; mark &= mark - 1)
            kept[at++] = (uint8_t)(eight >> 8 * lowest_bit(mark));
    }
    team_sync();
    return done;
}

/* `bits` has been trimmed. */
TEAM_STAGE bool encode_bitmap(lcz_team *team, payload_out *out, const uint32_t *bits,
                              uint32_t count) {
    lcz_bitmap_header header = {0, {0, 0, 0}};
    uint8_t *header_block = payload_reserve(out, sizeof header);
    if (!header_block)
        return false;
    const uint8_t *bytes = (const uint8_t *)bits;
    uint8_t *marks = team->layers;
    uint8_t *block = out->base + out->at;
    uint32_t size = bitmap_bytes(count);
    uint32_t room = out->end - out->at;
    uint32_t used = 0;
    EACH (depth, LCZ_MAX_BITMAP_DEPTH) {
        if (header.depth != depth || size < BITMAP_WORTH_A_LAYER)
            continue;
        uint32_t kept = eliminate_bytes(bytes, size, marks, block + used, room - used);
        if (kept + bitmap_bytes(size) >= size || kept > room - used)
            continue;
        header.kept[depth] = kept;
        header.depth++;
        used += kept;
        bytes = marks;
        size = bitmap_bytes(size);
        marks += size;
    }
    if (!payload_reserve(out, used + size))
        return false;
    TEAM_FOR (i, size)
        block[used + i] = bytes[i];
    if (TEAM_RANK == 0)
        copy_header(header_block, &header, sizeof header);
    team_sync();
    return true;
}

TEAM_STAGE bool restore_bytes(uint8_t *bytes, uint32_t size, const uint8_t *marks,
                              const uint8_t *kept, uint32_t kept_count) {
    uint32_t done = 0;
    TEAM_ROUNDS (i, size / 8) {
        uint32_t mark = i < size / 8 ? marks[i] : 0;
        uint32_t at = team_advance(&done, count_bits(mark));
        if (i >= size / 8 || at + count_bits(mark) > kept_count)
            continue;
        uint64_t eight = at && kept[at - 1] >> 7 ? UINT64_MAX : 0;
        for (; mark; mark &= mark - 1) {
            /* A kept byte, extended by its last bit, replaces all from its place on. */
            uint32_t shift = 8 * lowest_bit(mark);
            uint64_t extended = (uint64_t)(int64_t)(int8_t)kept[at++];
            eight = (eight & ~(UINT64_MAX << shift)) | extended << shift;
        }
        store_word_8(bytes + 8 * i, eight);
    }
    team_sync();
    return done == kept_count;
}

TEAM_STAGE bool decode_bitmap(lcz_team *team, payload_in *in, uint32_t *bits, uint32_t count,
                              uint32_t *set) {
    lcz_bitmap_header header;
    if (!payload_read(in, &header, sizeof header) || header.depth > LCZ_MAX_BITMAP_DEPTH)
        return false;
    uint32_t sizes[LCZ_MAX_BITMAP_DEPTH];
    uint32_t top_size = bitmap_bytes(count);
    uint32_t used = 0;
    EACH (depth, LCZ_MAX_BITMAP_DEPTH) {
        sizes[depth] = top_size;
        if (header.kept[depth] > (depth < header.depth ? top_size : 0))
            return false;
        used += header.kept[depth];
        top_size = depth < header.depth ? bitmap_bytes(top_size) : top_size;
    }
    const uint8_t *block = payload_take(in, used + top_size);
    if (!block)
        return false;
    const uint8_t *marks = block + used;
    uint8_t *upper = team->layers;
    EACH (step, LCZ_MAX_BITMAP_DEPTH) {
        uint32_t depth = LCZ_MAX_BITMAP_DEPTH - 1 - step;
        if (depth >= header.depth)
            continue;
        uint8_t *bytes = depth ? upper : (uint8_t *)bits;
        used -= header.kept[depth];
        if (!restore_bytes(bytes, sizes[depth], marks, block + used, header.kept[depth]))
            return false;
        marks = bytes;
        upper += depth ? sizes[depth] : 0;
    }
    if (header.depth == 0) {
        TEAM_FOR (i, top_size / 4)
            bits[i] = load_word_4(block + 4 * i);
        team_sync();
    }
    *set = trim_bitmap(bits, count);
    return true;
}

#endif
