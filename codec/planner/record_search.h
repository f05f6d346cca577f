/* Finds packed records whose fields differ in width. Samples price each kind of field at each of a
 * record's bytes, and the fields are the cheapest way round the record. */
#ifndef LCZ_CODEC_PLANNER_RECORD_SEARCH_H
#define LCZ_CODEC_PLANNER_RECORD_SEARCH_H

#include "codec/planner/field_prices.h"
#include "codec/planner/period_search.h"
#include "codec/planner/view_search.h"

enum { FEWEST_RECORDS = 16, RECORDS_MIN_BYTES = 8192, HINTED_MIN_BYTES = 2048 };
enum { WIDEST_FIELD = 8, PLAIN_PLACES = 8 };

/* Kind 0 is a byte. Then come the widths 2, 3, 4 and 8, each little-endian and big-endian. */
TEAM_FN view_shape shape_of_kind(uint32_t kind) {
    const view_shape shape = {kind > 6 ? 8 : (kind + 3) / 2, 0, kind != 0 && kind % 2 == 0};
    return shape;
}

TEAM_FN uint32_t kind_of_field(uint32_t field) {
    const uint32_t width = field_width(field);
    return only_if(width > 1, 2 * min_u32(width, 5) - 3 + field / LCZ_FIELD_BIG_ENDIAN);
}

TEAM_FN uint8_t field_of_shape(view_shape shape) {
    return (uint8_t)(shape.width | only_if(shape.big_endian, LCZ_FIELD_BIG_ENDIAN));
}

TEAM_FN uint32_t price_elements(taken_bytes taken, view_shape shape, float_hope hope) {
    return shape.width == 8 ? price_elements_8(taken, shape, hope)
                            : price_elements_4(taken, shape, hope);
}

/* `charge`: what a field's headers add. Three bytes can have few maps, so they lose a tie. Noise is
 * most likely the low end of a wider field, which better predictors then shorten. */
TEAM_FN void price_fields(lcz_price_state *state, record_spots spots, uint32_t charge) {
    TEAM_WARPS (offset, spots.step) {
        taken_bytes taken;
        take_bytes(taken, spots, offset, spots.step, spots.step);
        UNROLLED (kind, FIELD_KINDS) {
            const view_shape shape = shape_of_kind(kind);
            const uint32_t price = price_elements(taken, shape, hope_for_floats(false));
            const uint32_t doubts = only_if(shape.width == 3, SPOTS / 8) +
                                    only_if(price > (8 * shape.width - 2) * SPOTS, SPOTS);
            if (WARP_RANK == 0)
                state->prices[offset][kind] = (uint16_t)(price + charge + doubts);
        }
    }
    team_sync();
}

/* What the bytes of a record take in the plain view, which may use the record as its row. */
TEAM_FN uint32_t price_plain(view_choice plain, record_spots records, const uint8_t *src,
                             uint32_t charge, float_hope hope) {
    const view_shape shape = shape_of(plain.view);
    const uint32_t lag = plain.stride * shape.width;
    const uint32_t step = records.step % shape.width ? lag : records.step;
    const uint32_t places =
        round_up(max_u32(records.step / shape.width, PLAIN_PLACES), plain.stride);
    const uint32_t skip = (shape.head - (uint32_t)(records.first - src)) % shape.width;
    const record_spots spots = {records.first + skip, step, records.last * records.step / step};
    uint32_t sum = 0;
    TEAM_WARPS (place, places) {
        taken_bytes taken;
        uint32_t price = UINT32_MAX;
        ROLLED for (uint32_t i = 0; i <= (step > lag); i++) {
            take_bytes(taken, spots, place * shape.width, lag, i ? step : lag);
            price = min_u32(price, price_elements(taken, shape, hope));
        }
        sum += only_if(WARP_RANK == 0, price);
    }
    team_sums(&sum, 1);
    /* Headers are not to part a colour from the others, and join it to the alpha channel. */
    const bool apart = (records.step % lag == 0 || lag % records.step == 0) && plain.stride != 4;
    return sum * records.step / (places * shape.width) +
           only_if(apart, plain.stride) * charge * min_u32(lag, records.step) / lag;
}

/* For one thread. A tour goes round the record from one of its first bytes, in one byte order.
 * Returns the price of the best fields for it, and may note the kind that starts at each step. */
TEAM_FN uint32_t price_tour(const lcz_price_state *state, uint32_t bytes, uint32_t tour,
                            uint8_t *kinds) {
    uint32_t rests[WIDEST_FIELD]; /* from each of the next bytes to the end */
    EACH (i, WIDEST_FIELD)
        rests[i] = i ? UINT32_MAX >> 5 : 0;
    ROLLED for (uint32_t step = bytes; step-- > 0;) {
        const uint32_t at = step + tour / 2;
        const uint16_t *prices = state->prices[at - only_if(at >= bytes, bytes)];
        uint32_t best = (rests[0] + prices[0]) << 4;
        EACH (i, FIELD_KINDS / 2) {
            const uint32_t kind = 1 + 2 * i + tour % 2;
            const uint32_t rest = rests[shape_of_kind(1 + 2 * i).width - 1];
            best = min_u32(best, (rest + prices[kind]) << 4 | kind);
        }
        EACH (i, WIDEST_FIELD - 1)
            rests[WIDEST_FIELD - 1 - i] = rests[WIDEST_FIELD - 2 - i];
        rests[0] = best >> 4;
        if (kinds)
            kinds[step] = best & 15;
    }
    return rests[0];
}

/* For one thread. The price of the hinted fields from `start` on, as often as they fit. */
TEAM_FN uint32_t price_hint(const lcz_price_state *state, uint32_t bytes,
                            const lcz_record_type *hint, uint32_t start, uint8_t *kinds) {
    uint32_t price = 0;
    ROLLED for (uint32_t step = 0, i = 0; step < bytes; i = i + 1 < hint->count ? i + 1 : 0) {
        const uint32_t kind = kind_of_field(hint->fields[i]);
        price += state->prices[start + step - only_if(start + step >= bytes, bytes)][kind];
        if (kinds)
            kinds[step] = (uint8_t)kind;
        step += field_width(hint->fields[i]);
    }
    return price;
}

/* Chooses the fields, and returns their price. `first`: the offset that the prices start at. A
 * hint, which may be null, stands unless it is clearly dearer. */
TEAM_FN uint32_t choose_fields(const lcz_price_state *state, const lcz_record_type *hint,
                               uint32_t bytes, uint32_t first, lcz_record_layout *out) {
    uint32_t keys[2] = {0, 0}; /* complements of a price above the tour, or the hint's start */
    TEAM_FOR (tour, 2 * min_u32(bytes, WIDEST_FIELD))
        keys[0] =
            max_u32(keys[0], ~(price_tour(state, bytes, tour, NULL) << RECORD_BYTES_LOG | tour));
    TEAM_FOR (start, hint ? hint->bytes : 0)
        keys[1] = max_u32(
            keys[1], ~(price_hint(state, bytes, hint, start, NULL) << RECORD_BYTES_LOG | start));
    team_maxima(keys, 2);
    const bool hinted =
        ~keys[1] >> RECORD_BYTES_LOG <= (~keys[0] >> RECORD_BYTES_LOG) / 16 * 17 + SPOTS;
    const uint32_t key = hinted ? ~keys[1] : ~keys[0];
    const uint32_t start = key % LONGEST_RECORD;
    if (TEAM_RANK == 0) {
        (void)(hinted ? price_hint(state, bytes, hint, start, out->fields)
                      : price_tour(state, bytes, start, out->fields));
        out->start = (first + (hinted ? start : start / 2)) % bytes;
        out->bytes = bytes;
        out->count = 0;
        ROLLED for (uint32_t step = 0; step < bytes;) {
            const view_shape shape = shape_of_kind(out->fields[step]);
            out->fields[out->count++] = field_of_shape(shape);
            step += shape.width;
        }
    }
    return key >> RECORD_BYTES_LOG;
}

/* Whether nearly all of a record is fields of one shape. */
TEAM_FN bool has_one_shape(const lcz_record_layout *layout, view_shape shape) {
    uint32_t alike = 0;
    WARP_FOR (i, layout->count)
        alike += layout->fields[i] == field_of_shape(shape);
    return warp_sum(alike) * shape.width >= layout->bytes - layout->bytes / 16;
}

/* Makes each element of a `plain` record a field. It starts and ends with a barrier. */
TEAM_FN void set_plain_layout(lcz_record_layout *layout, view_choice plain, byte_range range,
                              bool doubtful) {
    const view_shape shape = shape_of(plain.view);
    team_sync();
    TEAM_FOR (i, plain.stride)
        layout->fields[i] = field_of_shape(shape);
    if (TEAM_RANK == 0) {
        layout->start = range.start + shape.head;
        layout->end = range.end;
        layout->bytes = plain.stride * shape.width;
        layout->count = plain.stride;
        layout->doubtful = doubtful;
    }
    team_sync();
}

/* Returns whether `src` holds records that may code clearly smaller than in the `plain` view, and
 * then leaves them in state->layout. Hinted ones only must not be larger. `known`: the period of
 * the bytes around them, or 0. */
TEAM_STAGE bool find_record(lcz_plan_state *state, const lcz_codec_options *options,
                            view_choice plain, uint32_t known, const uint8_t *src, uint32_t size) {
    team_state_is_shared(state);
    lcz_record_layout *layout = &state->layout;
    const uint32_t width = shape_of(plain.view).width;
    const uint32_t longest = min_u32(size / FEWEST_RECORDS, LONGEST_RECORD);
    const uint32_t hinted = only_if(options->record.bytes <= longest, options->record.bytes);
    team_sync();
    if (TEAM_RANK == 0)
        layout->bytes = 0;
    if (size < (hinted ? HINTED_MIN_BYTES : RECORDS_MIN_BYTES))
        return false;
    /* Alike channels make a short period hard to tell. A long one may be that of two tables. */
    const uint32_t likely = known && known <= SHORT_PERIODS ? known : hinted;
    const uint32_t usual = only_if(plain.stride == 1 && width < WIDEST_FIELD, width);
    uint32_t bytes = find_period(&state->period, src, size, longest, usual, likely);
    byte_range range = {0, size};
    if (bytes < 2 || (!find_periodic_range(&state->period, src, bytes, &range) && bytes != hinted))
        return false;
    /* The other data may have had a say in the period. */
    if (range.end - range.start < size - size / 8 && range.end - range.start >= HINTED_MIN_BYTES)
        bytes = find_period(&state->period, src + range.start, range.end - range.start, longest, 0,
                            likely);
    const lcz_record_type *hint = hinted && bytes % hinted == 0 ? &options->record : NULL;
    /* A sample reaches back by two lags, and on by a record or a few plain strides. */
    const uint32_t reach =
        2 * max_u32(bytes, plain.stride * width) + (PLAIN_PLACES + 2) * WIDEST_FIELD;
    const uint32_t low = range.start + reach;
    const uint32_t high = minus_or_zero(range.end, reach);
    if (bytes < 2 || high < low + FEWEST_RECORDS / 2 * bytes)
        return false;
    const record_spots records = {src + low, bytes, (high - low) / bytes};
    const uint32_t charge =
        SPOTS / 2 + SPOTS * 8 * FIELD_HEADER_BYTES * bytes / min_u32(size, LCZ_PAGE_BYTES);
    price_fields(&state->price, records, charge);
    const uint32_t price = choose_fields(&state->price, hint, bytes, low, layout);
    if (TEAM_RANK == 0) {
        layout->start += range.start / bytes * bytes;
        layout->end = range.end;
        layout->doubtful = false;
    }
    const uint32_t other =
        price_plain(plain, records, src, charge, hope_for_floats(!hint && width == 4));
    const bool cheaper = hint ? price <= other + other / 16 + SPOTS : price + price / 32 < other;
    const bool same = has_one_shape(layout, shape_of(plain.view));
    /* One field is no record, and the view's byte order was judged on more samples. */
    if (!hint && layout->count == 1 && bytes == width)
        return false;
    /* Prices do not show whether the view's own fields need different maps. A few of them get their
     * plans in any case. */
    if (plain.stride * width != bytes ||
        !(hint ? same : (same || !cheaper) && plain.stride > SHORT_STRIDES))
        return cheaper;
    set_plain_layout(layout, plain, range, true);
    return true;
}

#endif
