/* The distances of matches. They spread evenly over the octaves, so each is a class for the entropy
 * coder and a few plain bits. Class 0 repeats the distance before. */
#ifndef LCZ_CODEC_SECTIONS_DISTANCES_H
#define LCZ_CODEC_SECTIONS_DISTANCES_H

#include "codec/sections/bitmap.h"
#include "codec/sections/series_decode.h"
#include "codec/sections/series_encode.h"

TEAM_FN uint32_t class_bits(uint32_t distance_class) {
    return minus_or_zero(min_u32(distance_class, LCZ_DISTANCE_CLASSES - 1) / 16, 1);
}

TEAM_FN uint32_t class_of(uint32_t distance) {
    const uint32_t bits = minus_or_zero(bit_length32(distance), 5);
    return 16 * bits + (distance >> bits);
}

/* A group's plain bits fill whole bytes, so that one thread owns them. */
TEAM_FN uint32_t plain_bytes(const uint32_t *classes, uint32_t group, uint32_t count) {
    uint32_t bits = 7;
    for (uint32_t i = group * LCZ_GROUP; i < min_u32(count, (group + 1) * LCZ_GROUP); i++)
        bits += class_bits(classes[i]);
    return bits / 8;
}

TEAM_FN uint32_t all_plain_bytes(const uint32_t *classes, uint32_t count) {
    uint32_t size = 0;
    TEAM_FOR (group, group_count(count))
        size += plain_bytes(classes, group, count);
    team_sums(&size, 1);
    return size;
}

TEAM_FN void write_plain_bits(const uint32_t *classes, const uint32_t *distances, uint32_t count,
                              uint8_t *block) {
    uint32_t done = 0;
    TEAM_ROUNDS (group, group_count(count)) {
        uint8_t *next = block + team_advance(&done, plain_bytes(classes, group, count));
        uint32_t pending = 0;
        uint32_t held = 0;
        for (uint32_t i = group * LCZ_GROUP; i < min_u32(count, (group + 1) * LCZ_GROUP); i++) {
            const uint32_t bits = class_bits(classes[i]);
            pending |= (distances[i] & ~(~0U << bits)) << held;
            for (held += bits; held >= 8; held -= 8, pending >>= 8)
                *next++ = (uint8_t)pending;
        }
        if (held)
            *next = (uint8_t)pending;
    }
    team_sync();
}

/* Turns classes into distances, with 0 for a repeat. Returns whether all classes are valid. */
TEAM_FN bool read_plain_bits(uint32_t *classes, uint32_t count, const uint8_t *block) {
    uint32_t done = 0;
    bool bad = false;
    TEAM_ROUNDS (group, group_count(count)) {
        const uint8_t *next = block + team_advance(&done, plain_bytes(classes, group, count));
        uint32_t pending = 0;
        uint32_t held = 0;
        for (uint32_t i = group * LCZ_GROUP; i < min_u32(count, (group + 1) * LCZ_GROUP); i++) {
            const uint32_t bits = class_bits(classes[i]);
            for (; held < bits; held += 8)
                pending |= (uint32_t)*next++ << held;
            bad = bad || classes[i] >= LCZ_DISTANCE_CLASSES;
            classes[i] = (classes[i] - 16 * bits) << bits | (pending & ~(~0U << bits));
            pending >>= bits;
            held -= bits;
        }
    }
    return !team_any(bad);
}

/* team->each has a distance for each element that team->mask marks. */
TEAM_STAGE bool encode_distances(lcz_team *team, payload_out *out, uint32_t count,
                                 uint32_t matched) {
    uint32_t *distances = (uint32_t *)team->values;
    uint32_t *classes = (uint32_t *)team->list;
    gather_marked_4((const uint32_t *)team->each, team->mask, count, distances);
    TEAM_FOR (i, matched) {
        const uint32_t distance = distances[i];
        classes[i] = i && distance == distances[i - 1] ? 0 : class_of(distance);
    }
    team_sync();
    const uint32_t size = all_plain_bytes(classes, matched);
    uint8_t *block = payload_reserve(out, 4 + size);
    if (!block)
        return false;
    if (TEAM_RANK == 0)
        store_word_4(block, size);
    write_plain_bits(classes, distances, matched, block + 4);
    lcz_series_plan plan = side_plan(1);
    plan.range = class_of(count) + 1;
    return encode_series_4(team, out, classes, matched, NULL, 0, &plan);
}

/* Leaves a distance for each matched element in team->each. */
TEAM_STAGE bool decode_distances(lcz_team *team, payload_in *in, uint32_t matched) {
    uint32_t *distances = (uint32_t *)team->each;
    if (!matched || in->at == in->end)
        return false;
    const uint32_t size = load_word_4(in->base + in->at);
    const uint8_t *block = size < in->end ? payload_take(in, 4 + size) : NULL;
    uint32_t lag;
    if (!block || !decode_series_4(team, in, distances, matched, NULL, 0, &lag) ||
        all_plain_bytes(distances, matched) != size ||
        !read_plain_bits(distances, matched, block + 4))
        return false;
    mark_equal_4(distances, matched, 0, team->marks);
    (void)trim_bitmap(team->marks, matched);
    hold_4(distances, matched, 1, team->marks);
    return true;
}

#endif
