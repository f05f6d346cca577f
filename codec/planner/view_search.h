/* Finds the element width, byte order, alignment and record stride of a range of bytes. */
#ifndef LCZ_CODEC_PLANNER_VIEW_SEARCH_H
#define LCZ_CODEC_PLANNER_VIEW_SEARCH_H

#include "codec/planner/line_search.h"
#include "codec/planner/pattern_search.h"
#include "codec/planner/sparse_search.h"
#include "codec/planner/stride_search.h"

enum { BRIEF_BYTES = 4096, BRIEF_THINNING = 2 };
enum { VIEW_OF_SINGLES = 5, VIEW_OF_DOUBLES = 13 }; /* aligned and little-endian */
enum { VIEW_FINALISTS = 3, FINAL_SPOTS = 256, FINAL_MOST_LEAD = 128, FORBIDDEN_COST = 8000 };
/* In sixteenths of a bit for each byte. */
enum { BUSY_COST = 72 * SPOTS * WINDOW_SCORED, NOISE_COST = 116 * SPOTS * WINDOW_SCORED };

/* Called by a whole warp. Floats are told by their opposite view, so a brief search keeps that. */
TEAM_FN void score_if_allowed(lcz_view_state *state, const lcz_codec_options *options,
                              uint32_t view, uint32_t byte_stride, bool brief) {
    const view_shape shape = shape_of(view);
    if (view_allowed(shape, options) &&
        (!brief || shape.head == 0 || (shape.width >= 4 && 2 * shape.head == shape.width))) {
        score_view(state, view, view_lag(byte_stride, shape.width), only_if(brief, BRIEF_THINNING));
        return;
    }
    WARP_FOR (spot, SPOTS) {
        state->costs[view][spot] = FORBIDDEN_COST;
        state->float_counts[view][spot] = 0;
    }
    if (WARP_RANK == 0)
        state->float_shares[view] = 0;
}

/* The weights of a view's costs, in 256ths, at spots with floats and at others. */
typedef struct {
    uint32_t floats, plain;
} view_weights;

/* Maps save bits that no difference shows, most of all on floats, and the span's view was found
 * from more data. Ties go to aligned little-endian elements. */
TEAM_FN view_weights weigh_view(uint32_t view, uint32_t usual, uint32_t byte_stride, bool doubles) {
    const view_shape shape = shape_of(view);
    view_weights weights = {shape.width == 8 ? 152U : 176U, 256};
    if (shape.width == 8 && byte_stride % 8 == 0)
        weights.plain = 232;
    /* Fractions such as k / 255 repeat their bytes within an f64. */
    if (shape.width < 4 && doubles && byte_stride % 8 != 0)
        weights.plain = 1024;
    /* Integers look like floats from the middle where one of their bytes hardly changes. */
    if (view != usual && usual < VIEWS && shape.width == 4 && shape_of(usual).width == 4)
        weights.floats = 236;
    const uint32_t tie = (uint32_t)(shape.head != 0) + shape.big_endian;
    weights.floats += tie - (view == usual ? 24 : 0);
    weights.plain += tie - (view == usual ? 24 : 0);
    return weights;
}

TEAM_FN void score_views(lcz_view_state *state, const lcz_codec_options *options,
                         uint32_t byte_stride, uint32_t usual, bool brief) {
    TEAM_WARPS (view, VIEWS)
        score_if_allowed(state, options, view, byte_stride, brief);
    team_sync();
    uint32_t doubles = 0;
    WARP_FOR (i, 16)
        doubles += has_floats(state, VIEWS - 16 + i, 31);
    doubles = warp_sum(doubles);
    const bool singles =
        has_floats(state, VIEW_OF_SINGLES, 24) || has_floats(state, VIEW_OF_SINGLES + 1, 24);
    TEAM_WARPS (view, VIEWS) {
        const view_weights weights = weigh_view(view, usual, byte_stride, doubles != 0);
        const bool everywhere = has_floats(state, view, 24);
        /* Rounding leaves floats so few bits that their upper halves look better than they do. */
        const uint32_t halved = singles && !everywhere ? 3 : 2;
        uint32_t total = 0;
        WARP_FOR (spot, SPOTS) {
            const bool floats = everywhere ? state->float_counts[view][spot] != 0
                                           : usual < VIEWS && spot_has_floats(state, view, spot);
            const uint32_t weight = floats ? weights.floats : weights.plain * halved / 2;
            total += state->costs[view][spot] =
                (uint16_t)min_u32(state->costs[view][spot] * weight >> 8, UINT16_MAX);
        }
        total = warp_sum(total);
        if (WARP_RANK == 0)
            state->totals[view] = total + 8 - shape_of(view).width;
    }
    team_sync();
}

/* Where a view shows floats in all windows, no other needs to be scored. */
TEAM_FN bool is_all_floats(lcz_view_state *state, const lcz_codec_options *options, uint32_t view,
                           uint32_t byte_stride, bool brief) {
    if (view >= VIEWS || shape_of(view).width < 4)
        return false;
    TEAM_WARPS (i, 2)
        score_if_allowed(state, options, i ? opposite_view(view) : view, byte_stride, brief);
    team_sync();
    const bool floats = has_floats(state, view, 31);
    team_sync();
    return floats;
}

/* A view's total above its number, so that the least key is the best view. */
TEAM_FN uint32_t best_view_key(const lcz_view_state *state, uint32_t above, uint32_t width) {
    uint32_t best = UINT32_MAX;
    WARP_FOR (view, VIEWS) {
        uint32_t key = (state->totals[view] + 1) << 8 | view;
        if (key > above && (!width || shape_of(view).width == width))
            best = min_u32(best, key);
    }
    return warp_min(best);
}

/* Floats bend at each change of exponent, so theirs is that of the slopes. */
TEAM_FN uint32_t roughness(lcz_view view, uint32_t stride, uint32_t first, bool floats) {
    return floats ? BY_WIDTH(view.step, run_cost, view, stride, first)
                  : BY_WIDTH(view.step, bend_cost, view, stride, first);
}

/* Whether `rival` is smoother than `view`, which has the same width, by a `margin` in 16ths. The
 * edge of a mask would outweigh many carries, so each place's lead is bounded. */
TEAM_FN bool is_smoother(lcz_view rival, lcz_view view, uint32_t stride, bool floats,
                         uint32_t margin) {
    /* The same numbers are compared, or chance would outweigh the carries. */
    const uint8_t *lows[2] = {rival.first + only_if(rival.big_endian, view.step - 1),
                              view.first + only_if(view.big_endian, view.step - 1)};
    const bool late[2] = {lows[0] + view.step / 2 < lows[1], lows[1] + view.step / 2 < lows[0]};
    uint32_t leads[2] = {0, 0};
    TEAM_FOR (spot, FINAL_SPOTS) {
        const uint32_t first = spot_place(spot, FINAL_SPOTS, sampled_count(view.count));
        uint32_t lead = 0;
        ROLLED for (uint32_t i = 0; i < 2; i++) {
            lead =
                roughness(i ? view : rival, stride, first + (i ? late[1] : late[0]), floats) - lead;
        }
        const bool behind = lead >> 31;
        leads[0] += min_u32(only_if(!behind, lead), FINAL_MOST_LEAD);
        leads[1] += min_u32(only_if(behind, 0 - lead), FINAL_MOST_LEAD);
    }
    team_sums(leads, 2);
    return leads[0] > leads[1] + leads[1] * margin / 16 + FINAL_MOST_LEAD / 2;
}

/* Views that take their high bytes from different elements differ only where a number carries into
 * those. That is rare, so such a tie is settled on many more elements. */
TEAM_FN uint32_t settle_tie(const lcz_view_state *state, const uint8_t *src, uint32_t size,
                            uint32_t key, uint32_t usual, uint32_t byte_stride) {
    const uint32_t width = shape_of(key & 255).width;
    const uint32_t limit = (key >> 8) + (key >> 11) + 16;
    const bool floats = has_floats(state, key & 255, 24);
    uint32_t best = key & 255;
    for (uint32_t i = 1; i < VIEW_FINALISTS; i++) {
        key = best_view_key(state, key, width);
        if (key >> 8 > limit || has_floats(state, key & 255, 24) != floats)
            break;
        if (is_smoother(whole_view(src, size, shape_of(key & 255)),
                        whole_view(src, size, shape_of(best)), view_lag(byte_stride, width) / width,
                        floats, 1))
            best = key & 255;
    }
    /* The other byte order, a byte further on or back, has the same low bytes. On numbers of one
     * byte, and on noise, it does as well by chance. So the span's view, or an aligned one, needs
     * no lead, and may even trail unless it is merely aligned and big-endian. */
    const view_shape shape = shape_of(best);
    const view_shape twin = {width, (shape.head + (shape.big_endian ? width - 1 : 1)) % width,
                             !shape.big_endian};
    const uint32_t other = 2 * width - 3 + 2 * twin.head + twin.big_endian;
    if (width > 1 && !floats && (usual < VIEWS ? other == usual : twin.head == 0) &&
        state->totals[other] < 2 * limit &&
        !is_smoother(whole_view(src, size, shape), whole_view(src, size, twin),
                     view_lag(byte_stride, width) / width, false,
                     usual >= VIEWS && twin.big_endian ? 0 : 8))
        return other;
    return best;
}

/* Where no view predicts anything, whole elements may still recur, as hashes and identifiers do.
 * Returns the view in which they do most, or `fallback`. */
TEAM_FN uint32_t find_recurring_view(lcz_view_state *state, const lcz_codec_options *options,
                                     uint32_t fallback) {
    const uint32_t per_spot = 16;
    uint32_t best = fallback;
    uint32_t most = 0;
    for (uint32_t view = options->width && options->big_endian ? 2 : 1; view < VIEWS; view += 2) {
        const view_shape shape = shape_of(view);
        if (!view_allowed(shape, options))
            continue;
        uint32_t again = 0;
        TEAM_FOR (i, 1 << (VIEW_SEEN_LOG - 5))
            state->seen[i] = 0;
        team_sync();
        TEAM_FOR (i, SPOTS * per_spot) {
            const uint8_t *at = state->windows[i / per_spot] + shape.head + i % per_spot * 8;
            const uint32_t hash = hash_value(window_element(at, shape)) >> (32 - VIEW_SEEN_LOG);
            again += team_set_bits(&state->seen[hash / 32], 1U << hash % 32) >> hash % 32 & 1;
        }
        team_sums(&again, 1);
        /* About 8 meet by chance. Parts of a recurring element recur too, so width counts. */
        const uint32_t score = minus_or_zero(again, 28) * (shape.width + 2);
        best = score > most ? view : best;
        most = max_u32(most, score);
    }
    return best;
}

/* Whether all bytes have one skewed distribution, whatever their place in a wider element, as
 * quantized weights do. Their high nibbles are counted at each place modulo 4. */
TEAM_FN bool has_skewed_bytes(lcz_view_state *state) {
    enum { EACH_PLACE = SPOTS * WINDOW_BYTES / 4 };
    uint32_t *counts = state->seen;
    TEAM_FOR (i, 4 * 16)
        counts[i] = 0;
    team_sync();
    TEAM_FOR (i, 4 * EACH_PLACE)
        team_add(&counts[i % 4 * 16 + (state->windows[i / WINDOW_BYTES][i % WINDOW_BYTES] >> 4)],
                 1);
    team_sync();
    uint32_t skew = 0;
    uint32_t unlike = 0;
    WARP_FOR (i, 4 * 16) {
        const uint32_t next = counts[(i + 16) % (4 * 16)];
        skew += max_u32(counts[i], EACH_PLACE / 16) - min_u32(counts[i], EACH_PLACE / 16);
        unlike += max_u32(counts[i], next) - min_u32(counts[i], next);
    }
    skew = warp_sum(skew);
    unlike = warp_sum(unlike);
    team_sync();
    return skew > EACH_PLACE && unlike < EACH_PLACE * 3 / 4;
}

/* netCDF's BitGroom makes every other float alike, which suits a stride of two and many a wrong
 * view. Returns the view that shows its tails, or 0. */
TEAM_FN uint32_t find_groomed_view(lcz_view_state *state, const lcz_codec_options *options,
                                   uint32_t byte_stride) {
    const uint32_t views = byte_stride % 8    ? 0
                           : byte_stride % 16 ? VIEW_OF_DOUBLES - VIEW_OF_SINGLES
                                              : VIEWS - VIEW_OF_SINGLES;
    uint32_t best = 0;
    if (!views)
        return 0;
    TEAM_WARPS (i, views) {
        const view_shape shape = shape_of(VIEW_OF_SINGLES + i);
        const uint32_t bits =
            shape.width == 4 ? window_tails_4(state, shape) : window_tails_8(state, shape);
        best = max_u32(
            best, only_if(bits && view_allowed(shape, options), bits << 8 | (VIEW_OF_SINGLES + i)));
    }
    team_maxima(&best, 1);
    return best & 255;
}

/* The first spot of a second kind of data, or 0 where one view serves all. */
TEAM_FN uint32_t find_change(const lcz_view_state *state, uint32_t whole_cost) {
    uint32_t best = UINT32_MAX;
    TEAM_WARPS (warp, 1) {
        uint32_t sums[WARP_SHARE(VIEWS)] = {0};
        for (uint32_t spot = 1; spot < SPOTS - 1; spot++) {
            uint32_t left = UINT32_MAX / 2;
            uint32_t right = UINT32_MAX / 2;
            WARP_FOR (view, VIEWS) {
                uint32_t sum = sums[WARP_SLOT(view)] += state->costs[view][spot - 1];
                left = min_u32(left, sum);
                right = min_u32(right, state->totals[view] - sum);
            }
            uint32_t key = (warp_min(left) + warp_min(right)) << 8 | spot;
            best = spot > 1 ? min_u32(best, key) : best;
        }
    }
    best = ~best;
    team_maxima(&best, 1);
    uint32_t gain = minus_or_zero(whole_cost, ~best >> 8);
    return gain > whole_cost / 12 && gain > 4 * SPOTS * WINDOW_SCORED ? ~best & 255 : 0;
}

typedef struct {
    uint32_t view;
    uint32_t stride;
    uint32_t change; /* the offset at which another view starts, or 0 */
} view_choice;

/* Whether a range is all that there is to look at, and so short that a full search would take many
 * times as long as coding it. It is then judged at fewer spots, and taken to start with a whole
 * element. */
TEAM_FN bool is_brief(const lcz_codec_options *options, uint32_t usual, uint32_t size) {
    return usual >= VIEWS && size <= BRIEF_BYTES && !lcz_level_finds(options, LCZ_FIND_EVERYWHERE);
}

/* Returns the view, for which the best `key` is a first guess. */
TEAM_FN uint32_t settle_view(lcz_view_state *state, const lcz_codec_options *options,
                             const uint8_t *src, uint32_t size, uint32_t key, uint32_t usual,
                             uint32_t byte_stride) {
    const uint32_t best = key & 255;
    if (key >> 8 > BUSY_COST && best && !options->width && has_skewed_bytes(state))
        return 0;
    if (key >> 8 > NOISE_COST && best &&
        (usual < VIEWS || lcz_level_finds(options, LCZ_FIND_RECURRENCES)))
        return usual < VIEWS ? usual : find_recurring_view(state, options, best);
    return best == usual || is_brief(options, usual, size)
               ? best
               : settle_tie(state, src, size, key, usual, byte_stride);
}

/* The windows are taken. `span`: the choice for the span, if any. `strides`: how many are tried
 * besides the likely ones. */
TEAM_STAGE view_choice search_views(lcz_view_state *state, const lcz_codec_options *options,
                                    view_choice span, const uint8_t *src, uint32_t size,
                                    uint32_t strides, bool may_change) {
    team_state_is_shared(state);
    const bool brief = is_brief(options, span.view, size);
    const uint32_t byte_stride = find_byte_stride(state);
    const bool paged = options->level.pipeline == LCZ_PIPELINE_PAGES;
    uint32_t evident =
        paged && lcz_level_finds(options, LCZ_FIND_PREDICTORS) ? find_line_view(state, options) : 0;
    if (paged && !evident)
        evident = find_groomed_view(state, options, byte_stride);
    if (TEAM_RANK == 0)
        state->evident = evident;
    const uint32_t usual = evident ? evident : span.view;
    view_choice choice = {usual, 0, 0};
    bool floats = false;
    const bool guesses = brief && !evident;
    ROLLED for (uint32_t i = 0; i <= guesses && !floats; i++) {
        choice.view = guesses ? (uint32_t)(i ? VIEW_OF_DOUBLES : VIEW_OF_SINGLES) : usual;
        floats = is_all_floats(state, options, choice.view, byte_stride, brief);
    }
    if (!floats) {
        score_views(state, options, byte_stride, usual, brief);
        const uint32_t key = best_view_key(state, 0, 0);
        const uint32_t sparse =
            options->width || key >> 8 > BUSY_COST || has_floats(state, key & 255, 31)
                ? (uint32_t)VIEWS
                : find_sparse_view(state, src, size, shape_of(key & 255).width);
        if (!evident)
            choice.view = sparse < VIEWS
                              ? sparse
                              : settle_view(state, options, src, size, key, usual, byte_stride);
        const uint32_t spot =
            may_change && sparse == VIEWS ? find_change(state, (key >> 8) - 1) : 0;
        if (spot)
            choice.change = (state->places[spot - 1] + state->places[spot]) / 32 * 16 + 112;
    }
    const view_choice plain = {evident, 1, choice.change};
    if (evident)
        return plain;
    const view_shape shape = shape_of(choice.view);
    choice.stride = find_stride(
        state, whole_view(src, size, shape), brief ? min_u32(strides, SHORT_STRIDES) : strides,
        view_lag(byte_stride, shape.width) / shape.width, choice.view == usual ? span.stride : 0,
        only_if(brief, BRIEF_THINNING));
    return choice;
}

#endif
