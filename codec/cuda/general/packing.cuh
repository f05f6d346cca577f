/* Residuals, to and from their low bits, symbols and escapes. A thread places a group. */
#ifndef LCZ_CODEC_CUDA_GENERAL_PACKING_CUH
#define LCZ_CODEC_CUDA_GENERAL_PACKING_CUH

#include "codec/cuda/general/elements.cuh"
#include "codec/cuda/primitives/pieces.cuh"
#include "codec/numeric/word.h"
#include "codec/sections/grades.h"
#include "codec/sections/memory.h"

/* Offsets among the low bits and the escapes. */
struct packing_places {
    lcz_low_layout low;
    uint32_t escapes;
};

/* Returns the places of this thread's group, and moves `done` past those of the round. */
TEAM_FN packing_places advance_places(packing_places *done, uint32_t bits, uint32_t escape_bytes) {
    uint32_t own[3] = {piece_counts(bits) & 0x00FF00FF, piece_counts(bits) >> 8 & 0x00FF00FF,
                       escape_bytes};
    uint32_t round[3] = {0, 0, done->escapes};
    team_advance_all<3>(round, own);
    const packing_places places = {pass_pieces(done->low, own[0], own[1]), own[2]};
    *done = {pass_pieces(done->low, round[0], round[1]), round[2]};
    return places;
}

/* A thread leaves its group here for its warp, so that neighbouring lanes touch neighbouring bytes
 * of global memory. */
struct opened_group {
    uint8_t symbols[LCZ_GROUP], pieces[LCZ_GROUP];
    uint32_t low_bits, planes, escapes, escape_bytes;
};

/* What a lane's symbol stands for. The group's escapes start at `at`. */
TEAM_FN uint64_t high_bits(const lcz_series *series, uint32_t symbol, const uint8_t *escapes,
                           uint32_t at) {
    const uint32_t size = minus_or_zero(symbol, series->last_plain);
    uint64_t high = size ? 0 : symbol;
    at += warp_inclusive_sum(size);
    STRIDED_FOR (byte, 0, size, 1)
        high = high << 8 | (--at < series->escape_bytes ? escapes[at] : 0);
    return high;
}

#define LCZ_TEMPLATE "codec/cuda/general/packing.cuh"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

/* Gives each group its width, or for rANS its scale. */
TEAM_STAGE void W(measure)(const WORD *elements, uint32_t groups, bool entropy, uint8_t *grades) {
    TEAM_FOR (group, groups) {
        const WORD *own = elements + group * LCZ_GROUP;
        uint32_t sum = 0, most = 0;
        STRIDED_FOR (i, 0, 8, 1) {
            const uint32_t length = W(bit_length)(own[i] | own[i + 8] | own[i + 16] | own[i + 24]);
            sum += length, most = max_u32(most, length);
        }
        grades[group] = entropy ? group_scale(sum) : (uint8_t)most;
    }
    team_sync();
}

/* The bytes that a residual's high bits take as an escape, or 0. */
TEAM_FN uint32_t W(escape_size)(const lcz_series *series, WORD high) {
    return high > series->last_plain ? (W(bit_length)(high) + 7) / 8 : 0;
}

/* Writes the low bits. With tables it leaves the symbols in the elements' place, counted, and the
 * escapes in team->each, and returns their size. */
TEAM_STAGE uint32_t W(pack)(lcz_team *team, const lcz_series *given, WORD bias, uint8_t *low) {
    const lcz_series series = *given;
    packing_places done = {series.low, 0};
    team_sync();
    TEAM_ROUNDS (group, group_count(series.count)) {
        const bool real = group < group_count(series.count), split = real && series.tables;
        const uint32_t grade = real ? team->grades[group] : 0,
                       bits = grade_low_bits(grade, series.tables);
        WORD *own = (WORD *)series.elements + group * LCZ_GROUP;
        uint32_t escape_bytes = 0;
        STRIDED_FOR (i, 0, only_if(split, LCZ_GROUP), 1)
            escape_bytes += W(escape_size)(&series, (WORD)((WORD)(own[i] - bias) >> bits));
        packing_places at = advance_places(&done, bits, escape_bytes);
        STRIDED_FOR (shift, 0, bits, 8) {
            uint32_t words[PLANE_WORDS] = {};
            EACH (i, LCZ_GROUP)
                words[i / 4] |= (uint32_t)((WORD)(own[i] - bias) >> shift & 255) << i % 4 * 8;
            if (shift + 8 <= bits)
                memcpy(TEAM_ALIGNED_TO(low + at.low.planes + 4 * shift, 16), words, sizeof words);
            else
                put_pieces(low, &at.low, words, bits);
        }
        uint32_t *counts = team->tables.symbols.counts + 256 * grade_table(grade, series.tables);
        STRIDED_FOR (i, 0, only_if(split, LCZ_GROUP), 1) {
            const WORD high = (WORD)((WORD)(own[i] - bias) >> bits);
            const uint32_t size = W(escape_size)(&series, high),
                           symbol = size ? series.last_plain + size : (uint32_t)high;
            STRIDED_FOR (byte, 0, size, 1)
                team->each[at.escapes++] = (uint8_t)(high >> 8 * byte);
            ((uint8_t *)own)[i] = (uint8_t)symbol;
            if (!series.counted)
                team_add(&counts[symbol], 1);
        }
    }
    team_sync();
    return done.escapes;
}

/* The reverse of pack. Returns whether the escapes were used up exactly. */
TEAM_STAGE bool W(unpack)(lcz_team *team, const lcz_series *given,
                          const lcz_residual_form *given_form, const uint8_t *low,
                          const uint8_t *escapes) {
    const lcz_series series = *given;
    const lcz_residual_form form = *given_form;
    packing_places done = {series.low, 0};
    opened_group *opened = (opened_group *)own_team()->lookup;
    if (series.tables) {
        copy_vectors(team->scratch, low, series.seed_at);
        team_copy(team->scratch + series.seed_at, team->layers, series.low.end - series.seed_at);
        low = team->scratch;
    }
    team_sync();
    TEAM_ROUNDS (group, group_count(series.count)) {
        const bool real = group < group_count(series.count);
        const uint32_t bits = grade_low_bits(real ? team->grades[group] : 0, series.tables);
        WORD *first = (WORD *)in_global(series.elements) + (group - lcz_lane()) * LCZ_GROUP;
        uint32_t escape_bytes = 0, symbols[PLANE_WORDS] = {}, pieces[PLANE_WORDS];
        if (real && series.tables)
            memcpy(symbols, TEAM_ALIGNED_TO(first + lcz_lane() * LCZ_GROUP, 16), sizeof symbols);
        EACH (i, LCZ_GROUP)
            escape_bytes += minus_or_zero(symbols[i / 4] >> i % 4 * 8 & 255, series.last_plain);
        packing_places at = advance_places(&done, bits, escape_bytes);
        get_pieces(in_global(low), &at.low, bits, pieces);
        opened_group *own = &opened[TEAM_RANK];
        memcpy(TEAM_ALIGNED_TO(own->symbols, 16), symbols, sizeof symbols);
        memcpy(TEAM_ALIGNED_TO(own->pieces, 16), pieces, sizeof pieces);
        own->low_bits = bits, own->planes = at.low.planes;
        own->escapes = at.escapes, own->escape_bytes = escape_bytes;
        warp_sync();
        STRIDED_FOR (owner, 0, count_bits(lcz_lanes_ballot(real)), 1) {
            const opened_group *one = own - lcz_lane() + owner;
            const uint32_t symbol = one->symbols[lcz_lane()], low_bits = one->low_bits;
            const uint8_t *planes = in_global(low) + one->planes + lcz_lane();
            WORD below = 0;
            EACH (plane, WIDTH)
                below |= (WORD)((WORD)(plane < low_bits / 8 ? planes[plane * LCZ_GROUP] : 0)
                                << 8 * plane);
            WORD z = (WORD)(one->escape_bytes ? high_bits(&series, symbol, escapes, one->escapes)
                                              : symbol);
            z = (WORD)(z << low_bits % 8 | one->pieces[lcz_lane()]);
            z = low_bits < BITS ? (WORD)(z << (low_bits & 56) | below) : below;
            first[owner * LCZ_GROUP + lcz_lane()] =
                (WORD)((form.zigzag ? W(unzigzag)(z) : z) + (WORD)form.bias);
        }
    }
    team_sync();
    return done.escapes == series.escape_bytes;
}

#endif
