/* The shapes in which the encoder offers a series to the sweep, and their taps. */
#ifndef LCZ_CODEC_SECTIONS_SWEEP_SHAPE_H
#define LCZ_CODEC_SECTIONS_SWEEP_SHAPE_H

#include "codec/sections/grades.h"
#include "codec/sections/sweep_layout.h"

/* Images and volumes come with either row length. A tone can pass for a record, so a signal may
 * have fewer channels than the stride says. */
enum {
    SHAPE_SIGNAL,
    SHAPE_STEREO,
    SHAPE_MONO,
    SHAPE_IMAGE,
    SHAPE_VOLUME = SHAPE_IMAGE + SURVEY_ROWS,
    SWEEP_SHAPES = SHAPE_VOLUME + SURVEY_ROWS,
};

enum {
    SWEEP_MIN_COUNT = 1024,
    FIT_MOST_TAPS = SWEEP_MAX_TAPS - 1,
    SIGNAL_RATE = 16,
    IMAGE_RATE = 100,
    ONE_SET_LOG = SWEEP_BAND_LOG + 16,
};

/* Without a base, the terms are the cells themselves: an element's own cell reads as 0. */
TEAM_FN void add_tap(lcz_sweep_header *header, lcz_tap *taps, lcz_reach plus, lcz_reach minus,
                     bool based) {
    const lcz_reach own = {0, 0};
    const lcz_tap tap = {plus, based ? minus : own};
    if (header->taps < FIT_MOST_TAPS)
        taps[header->taps++] = tap;
}

/* Each row starts without history, so rows are long. With enough of them they fill their bands. */
TEAM_FN void shape_signal(lcz_sweep_header *header, lcz_tap *taps, uint32_t count, uint32_t stride,
                          bool large, bool based) {
    const uint32_t channels = header->channels;
    const uint32_t frames = (count + channels - 1) / channels;
    const uint32_t longest =
        min_u32(channels > 1 ? 8192 : 4096, (UINT16_MAX - 32 - stride) / channels);
    const uint32_t rows = frames > min_u32(longest, 1536) * LCZ_GROUP
                              ? round_up((frames + longest - 1) / longest, LCZ_GROUP)
                              : max_u32(frames / min_u32(longest, 1536) + 1, 5);
    /* Rows of a round length would compete for the same few lines of a cache. */
    const uint32_t columns = (frames + rows - 1) / rows * channels;
    header->columns = (uint16_t)round_up(columns + only_if(columns % 512 == 0, 32), stride);
    header->rate = SIGNAL_RATE;
    const uint32_t order = (channels > 2 ? 4U : 16U) << large;
    const uint32_t across = channels > 2 ? 1 : order / (large ? 2 : 4);
    for (uint32_t back = 1; back <= order * channels; back++) {
        const lcz_reach plus = {0, (int16_t)back}, minus = {0, (int16_t)(back + channels)};
        if (back % channels == 0 || back < across * channels)
            add_tap(header, taps, plus, minus, based);
    }
}

/* A neighbour in an image or a volume, and the nearer one that its term is a difference from. */
typedef struct {
    int8_t planes, rows, pixels, nearer;
} image_neighbour;

TEAM_FN lcz_reach reach_of(const lcz_sweep_header *header, image_neighbour at, uint32_t channel) {
    const lcz_reach reach = {(uint16_t)(at.planes * header->plane + at.rows),
                             (int16_t)(at.pixels * header->channels + (int32_t)channel)};
    return reach;
}

TEAM_FN void shape_image(lcz_sweep_header *header, lcz_tap *taps, bool large, bool based) {
    static const image_neighbour around[] = {
        {0, 0, 1, 0},  {0, 1, 0, 0},   {0, 1, 1, 1},    {0, 1, -1, 1}, {0, 0, 2, 0},  {0, 2, 0, 1},
        {1, 0, 0, 0},  {1, 0, 1, 6},   {1, 1, 0, 6},    {1, 0, -1, 6}, {1, -1, 0, 6}, {2, 0, 0, 6},
        {2, 0, 1, 11}, {2, 1, 0, 11},  {0, 2, -1, 3},   {0, 1, 2, 2},  {0, 2, 1, 2},  {1, 1, 1, 8},
        {1, 1, -1, 8}, {1, -1, 1, 10}, {1, -1, -1, 10}, {0, 1, -2, 3}, {0, 0, 3, 4},  {0, 3, 0, 5},
        {1, 0, 2, 7},  {1, 2, 0, 8},   {0, 2, 2, 16},   {0, 2, -2, 14}};
    const image_neighbour here = {0, 0, 0, 0};
    header->skew = (uint16_t)(3 * header->channels);
    header->rate = IMAGE_RATE;
    header->set_log = SWEEP_BAND_LOG;
    /* The channels before come first, as they tell most. */
    for (uint32_t channel = 1; channel < min_u32(header->channels, 4); channel++) {
        for (uint32_t i = 0; i < (large ? 6U : 4U); i++)
            add_tap(header, taps, reach_of(header, i ? around[i] : here, channel),
                    reach_of(header, around[around[i].nearer], channel), based);
    }
    for (uint32_t i = based; i < (large ? 28U : 14U); i++) {
        if (header->plane || !around[i].planes)
            add_tap(header, taps, reach_of(header, around[i], 0),
                    reach_of(header, around[around[i].nearer], 0), based);
    }
}

TEAM_FN uint32_t sweep_stride(const lcz_series_plan *plan) {
    return plan->stride <= SWEEP_MAX_CHANNELS ? plan->stride : 1;
}

/* For one thread. Returns a header that is not valid where the series does not have that shape. */
TEAM_STAGE lcz_sweep_header shape_sweep(uint32_t shape, const lcz_series_plan *plan, uint32_t count,
                                        bool based, lcz_tap *taps) {
    const bool large = plan->sweep >= SWEEP_LARGE;
    const uint32_t stride = sweep_stride(plan);
    lcz_sweep_header header = {0, 2 * LCZ_GROUP, 0, 0, 0, 0, 0, 0, 0, 0, 0};
    header.channels = (uint8_t)(shape == SHAPE_STEREO ? 2 : shape == SHAPE_MONO ? 1 : stride);
    if (shape < SHAPE_IMAGE) {
        if (shape == SHAPE_SIGNAL || (stride > 2 && stride % header.channels == 0))
            shape_signal(&header, taps, count, stride, large, based);
        return header;
    }
    const uint32_t row = plan->rows[(shape - SHAPE_IMAGE) % SURVEY_ROWS];
    const uint32_t other = plan->rows[(shape - SHAPE_IMAGE + 1) % SURVEY_ROWS];
    if (row - 1 >= UINT16_MAX)
        return header;
    const uint32_t plane = other > 3 * row && other % row == 0 ? other : plan->plane;
    if (shape >= SHAPE_VOLUME && (plane % row || plane / row - 4 >= 32000 || plane >= count))
        return header;
    header.columns = (uint16_t)row;
    header.plane = (uint16_t)only_if(shape >= SHAPE_VOLUME, plane / row);
    shape_image(&header, taps, large, based);
    return header;
}

#endif
