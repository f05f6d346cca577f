/* The distances of matches. They spread evenly over the octaves, so each is a class for the entropy
 * coder and a few plain bits. Class 0 repeats the distance before. Where most do, pipeline 6 lists
 * only the others and their places. Its first classes are then small steps from the distance
 * before. */
#ifndef LCZ_CODEC_SECTIONS_DISTANCES_H
#define LCZ_CODEC_SECTIONS_DISTANCES_H

#include "codec/sections/places.h"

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

/* The class of a step of -8 to 8, or LCZ_STEP_CLASSES or more. */
TEAM_FN uint32_t step_class(uint32_t step) {
    return zigzag_4(step) - 1;
}

/* team->values has a distance for each element that team->mask marks. */
TEAM_STAGE bool encode_distances(lcz_team *team, payload_out *out, uint32_t count,
                                 uint32_t matched) {
    uint32_t *distances = (uint32_t *)team->values;
    uint32_t *classes = (uint32_t *)team->list;
    mark_repeats_4(distances, matched, team->marks);
    const uint32_t changes = matched - trim_bitmap(team->marks, matched);
    const uint32_t runs = only_if(changes <= matched / 2, changes);
    const uint32_t listed = runs ? runs : matched;
    if (runs)
        compact_4(distances, matched, team->marks);
    TEAM_FOR (i, listed) {
        const uint32_t step = distances[i] - (i ? distances[i - 1] : 0);
        const bool steps = runs && step_class(step) < LCZ_STEP_CLASSES && i && distances[i] >= 64;
        classes[i] = step == 0 || steps ? 0 : class_of(distances[i]);
    }
    team_sync();
    const lcz_distances_header header = {all_plain_bytes(classes, listed), runs};
    uint8_t *block = payload_reserve(out, (uint32_t)sizeof header + header.plain_bytes);
    if (!block)
        return false;
    if (TEAM_RANK == 0)
        copy_header(block, &header, sizeof header);
    write_plain_bits(classes, distances, listed, block + sizeof header);
    TEAM_FOR (i, runs)
        classes[i] = classes[i] ? classes[i] + LCZ_STEP_CLASSES
                                : step_class(distances[i] - distances[i - 1]);
    TEAM_FOR (group, group_count(matched))
        team->marks[group] = ~team->marks[group] & group_bits(group, matched);
    team_sync();
    lcz_series_plan plan = side_plan(1);
    plan.range = min_u32(class_of(count) + 1 + LCZ_STEP_CLASSES, 256 - 4);
    return encode_series_4(team, out, classes, listed, NULL, 0, &plan) &&
           (!runs || encode_places(team, out, matched, runs));
}

/* Takes the steps out of the classes into team->list, and leaves repeats in their place. */
TEAM_FN void take_steps(lcz_team *team, uint32_t *classes, uint32_t runs) {
    uint32_t *steps = (uint32_t *)team->list;
    TEAM_FOR (i, runs) {
        steps[i] = only_if(classes[i] < LCZ_STEP_CLASSES, unzigzag_4(classes[i] + 1));
        classes[i] = minus_or_zero(classes[i], LCZ_STEP_CLASSES);
    }
    team_sync();
}

/* Each 0 becomes the distance before it. They stay marked in team->marks. */
TEAM_STAGE void fill_repeats(lcz_team *team, uint32_t *distances, uint32_t count) {
    mark_equal_4(distances, count, 0, team->marks);
    (void)trim_bitmap(team->marks, count);
    hold_4(distances, count, 1, team->marks);
}

/* Adds to each distance the steps since the last that was given in full, and puts it at its place
 * in team->each, with zeros between. */
TEAM_FN bool spread_runs(lcz_team *team, payload_in *in, uint32_t matched, uint32_t runs) {
    uint32_t *listed = (uint32_t *)team->values;
    uint32_t *list = (uint32_t *)team->list;
    uint32_t *distances = (uint32_t *)team->each;
    TEAM_FOR (group, group_count(runs))
        team->marks[group] = ~team->marks[group];
    accumulate_4(list, runs, 1, team->marks);
    bool bad = false;
    TEAM_FOR (i, runs)
        bad = (listed[i] += list[i]) - 1 >= INT32_MAX || bad;
    TEAM_FOR (i, matched)
        distances[i] = 0;
    if (team_any(bad) || !decode_places(team, in, matched, runs))
        return false;
    TEAM_FOR (i, runs)
        distances[list[i]] = listed[i];
    fill_repeats(team, distances, matched);
    return true;
}

/* Leaves a distance for each matched element in team->each. */
TEAM_STAGE bool decode_distances(lcz_team *team, payload_in *in, uint32_t matched) {
    lcz_distances_header header;
    if (!matched || in->at == in->end)
        return false;
    copy_header(&header, in->base + in->at, sizeof header);
    const uint32_t skip = team->extended ? sizeof header : sizeof header.plain_bytes;
    const uint32_t runs = only_if(team->extended, header.runs);
    const uint32_t listed = runs ? runs : matched;
    const uint8_t *block =
        header.plain_bytes < in->end ? payload_take(in, skip + header.plain_bytes) : NULL;
    uint32_t *classes = (uint32_t *)(runs ? team->values : team->each);
    uint32_t lag;
    if (!block || runs > matched || !decode_series_4(team, in, classes, listed, NULL, 0, &lag))
        return false;
    take_steps(team, classes, runs);
    if (all_plain_bytes(classes, listed) != header.plain_bytes ||
        !read_plain_bits(classes, listed, block + skip))
        return false;
    fill_repeats(team, classes, listed);
    return !runs || spread_runs(team, in, matched, runs);
}

#endif
