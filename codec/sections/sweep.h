/* The sweep. A series is cut into rows, and a warp walks a band of 32 of them at once, each row a
 * few columns behind the one above. So all neighbours to the left and above are known when an
 * element's turn comes: their values predict it, and the sizes of their residuals choose its code.
 * The encoder takes the same walk as the decoder.
 *
 * The cells are kept sheared and transposed. Row r and column c lie in line (c + skew * r) modulo
 * the columns, at place r. One step then reads 32 adjacent cells for each neighbour. */
#ifndef LCZ_CODEC_SECTIONS_SWEEP_H
#define LCZ_CODEC_SECTIONS_SWEEP_H

#include "codec/numeric/real.h"
#include "codec/sections/frequencies.h"

enum {
    SWEEP_LEAST_SIZE = 121 << 23, /* the bits of 1/64 */
    SWEEP_SIZE_SHIFT = 15,        /* a size is kept as these upper bits of a float */
    SWEEP_NO_SYMBOL = UINT16_MAX,
};

typedef struct {
    lcz_sweep_header header;
    uint32_t count, width, rows;
    uint8_t *elements;
    const uint32_t *mask;
    uint64_t bias;
    bool based;             /* the series has no lags */
    const uint8_t *weights; /* signed, of 16 bits. On a CPU a payload may lie at any address. */
    uint8_t *plain;
    const uint8_t *words; /* of 16 bits, for the decoder */
} lcz_sweep;

TEAM_FN lcz_sweep make_sweep(void *elements, uint32_t count, uint32_t width, const uint32_t *mask,
                             const lcz_series_header *series) {
    lcz_sweep sweep;
    memset(&sweep, 0, sizeof sweep);
    sweep.count = count;
    sweep.width = width;
    sweep.elements = (uint8_t *)elements;
    sweep.mask = mask;
    sweep.based = series->lags[0] == 0;
    sweep.bias = sweep.based ? series->bias : 0;
    return sweep;
}

/* One step of the walk. The lane with the band's first row is at `column`. */
typedef struct {
    uint32_t row, column, channel, line, place;
} sweep_step;

/* What a warp carries from step to step. */
typedef struct {
    uint32_t states[WARP_SHARE(LCZ_GROUP)];
    uint32_t words, bits; /* used so far */
} sweep_coder;

#define SWEEP_LANES(lane) WARP_ROUNDS (lane, LCZ_GROUP)

TEAM_FN lcz_table_shape sweep_table_shape(void) {
    const lcz_table_shape shape = {SWEEP_TABLES, SWEEP_SYMBOLS, SWEEP_PRECISION};
    return shape;
}

/* The last row is kept whole, which adds up to a quarter. Lanes without a row read the margins. */
TEAM_FN uint8_t *sweep_cells(const lcz_team *team) {
    return team->scratch + TEAM_MARGIN;
}

TEAM_FN uint16_t *sweep_sizes(const lcz_team *team, const lcz_sweep *sweep) {
    return (uint16_t *)(sweep_cells(team) + sweep->count * sweep->width / 16 * 20 + TEAM_MARGIN +
                        32);
}

/* The encoder's symbols, sheared like the cells. They take three buffers that it no longer needs.
 */
TEAM_FN uint16_t *sweep_symbols(const lcz_team *team) {
    return (uint16_t *)team->values;
}

TEAM_FN lcz_tap neighbour_tap(const lcz_sweep_header *header, uint32_t which) {
    const int32_t channels = header->channels;
    const lcz_reach reach = {
        (uint16_t)(which == SWEEP_BEHIND ? header->plane : which != SWEEP_LEFT),
        (int16_t)(which == SWEEP_LEFT          ? channels
                  : which == SWEEP_ABOVE_RIGHT ? -channels
                                               : 0)};
    const lcz_tap tap = {reach, reach};
    return tap;
}

TEAM_FN lcz_tap tap_at(const uint8_t *taps, uint32_t index) {
    lcz_tap tap;
    memcpy(&tap, TEAM_ALIGNED_TO(taps + index * sizeof tap, 2), sizeof tap);
    return tap;
}

/* Fills team->taps, with the neighbours first. */
TEAM_STAGE void place_taps(lcz_team *team, const lcz_sweep *sweep, const uint8_t *taps) {
    const lcz_sweep_header *header = &sweep->header;
    const int32_t columns = header->columns;
    team_sync();
    TEAM_FOR (i, SWEEP_NEIGHBOURS + header->taps) {
        const lcz_tap tap =
            i < SWEEP_NEIGHBOURS ? neighbour_tap(header, i) : tap_at(taps, i - SWEEP_NEIGHBOURS);
        lcz_placed_tap *placed = &team->taps[i];
        uint32_t first = 0;
        uint32_t beyond = 0;
        EACH (side, 2) {
            const lcz_reach reach = side ? tap.minus : tap.plus;
            const int32_t steps = reach.columns + header->skew * reach.rows;
            placed->lines[side] = (uint16_t)((steps % columns + columns) % columns);
            placed->offsets[side] = placed->lines[side] * sweep->rows + reach.rows;
            first = max_u32(first, (uint32_t)(reach.columns > 0 ? reach.columns : 0));
            beyond = max_u32(beyond, (uint32_t)(reach.columns < 0 ? -reach.columns : 0));
        }
        const bool absent =
            i != SWEEP_LEFT && i < SWEEP_NEIGHBOURS && !(header->skew && tap.plus.rows);
        placed->first_column = (uint16_t)first;
        placed->columns = (uint16_t)minus_or_zero(header->columns, first + beyond);
        placed->first_row = absent ? UINT32_MAX : max_u32(tap.plus.rows, tap.minus.rows);
    }
    team_sync();
}

TEAM_FN uint32_t band_steps(const lcz_sweep *sweep, uint32_t row) {
    return sweep->header.columns + (min_u32(sweep->rows - row, LCZ_GROUP) - 1) * sweep->header.skew;
}

TEAM_FN sweep_step step_at(const lcz_sweep *sweep, uint32_t row, uint32_t column) {
    const uint32_t line = (column + sweep->header.skew * row) % sweep->header.columns;
    const sweep_step step = {row, column, column % sweep->header.channels, line,
                             line * sweep->rows + row};
    return step;
}

TEAM_FN uint32_t lane_column(const lcz_sweep *sweep, sweep_step step, uint32_t lane) {
    return step.column - lane * sweep->header.skew;
}

/* A lane's element, or `count` or more where it has none in this step. */
TEAM_FN uint32_t lane_element(const lcz_sweep *sweep, sweep_step step, uint32_t lane) {
    const uint32_t column = lane_column(sweep, step, lane);
    return column < sweep->header.columns ? (step.row + lane) * sweep->header.columns + column
                                          : UINT32_MAX;
}

/* The place of the first lane's cell. For a tap that reaches above the first row with all lanes,
 * it is just a place that can be read. */
TEAM_FN int32_t tap_place(const lcz_sweep *sweep, sweep_step step, const lcz_placed_tap *tap,
                          uint32_t side) {
    const uint32_t lap = only_if(step.line < tap->lines[side], sweep->header.columns * sweep->rows);
    return (int32_t)only_if(tap->first_row < step.row + LCZ_GROUP,
                            step.place + lap - tap->offsets[side]);
}

/* What each lane's residual is expected to be: the mean of its neighbours' sizes. */
TEAM_FN void expect_sizes(const lcz_team *team, const lcz_sweep *sweep, sweep_step step,
                          float *expected) {
    uint32_t counts[WARP_SHARE(LCZ_GROUP)];
    SWEEP_LANES (lane)
        expected[WARP_SLOT(lane)] = 0, counts[WARP_SLOT(lane)] = 0;
    OUTER_FOR (i, SWEEP_NEIGHBOURS) {
        const lcz_placed_tap tap = team->taps[i];
        const uint16_t *sizes = sweep_sizes(team, sweep) + tap_place(sweep, step, &tap, 0);
        SWEEP_LANES (lane) {
            const bool applies = tap_applies(&tap, step.row + lane, lane_column(sweep, step, lane));
            expected[WARP_SLOT(lane)] +=
                as_real_4(only_if(applies, (uint32_t)sizes[lane] << SWEEP_SIZE_SHIFT));
            counts[WARP_SLOT(lane)] += applies;
        }
    }
    const float first = as_real_4(SWEEP_LEAST_SIZE + ((uint32_t)sweep->header.first_grade << 22));
    SWEEP_LANES (lane) {
        const uint32_t count = counts[WARP_SLOT(lane)];
        const float sum = expected[WARP_SLOT(lane)];
        expected[WARP_SLOT(lane)] = (count ? sum : first) / (float)(int32_t)max_u32(count, 1);
    }
}

/* Grades go in half octaves. The last two tables take turns for all higher ones, and each further
 * octave adds a low bit. */
TEAM_FN uint32_t size_grade(float size) {
    return minus_or_zero(as_bits_4(size), SWEEP_LEAST_SIZE) >> 22;
}

TEAM_FN uint32_t sweep_low_bits(uint32_t grade) {
    return minus_or_zero(grade, SWEEP_TABLES - 2) / 2;
}

TEAM_FN uint32_t sweep_table(uint32_t grade) {
    return grade - 2 * sweep_low_bits(grade);
}

/* Past the plain symbols each stands for an octave, and the last one for anything. */
TEAM_FN uint32_t plain_bits_of(uint32_t symbol, uint32_t low_bits, uint32_t bits) {
    const uint32_t more = symbol == SWEEP_SYMBOLS - 1     ? 64
                          : symbol >= SWEEP_PLAIN_SYMBOLS ? symbol - (SWEEP_PLAIN_SYMBOLS - 5)
                                                          : 0;
    return min_u32(low_bits + more, bits);
}

/* The low `count` bits, at most 32, go where there are zeros. Those past the room are dropped. */
TEAM_FN void put_plain(const lcz_sweep *sweep, uint32_t at, uint32_t value, uint32_t count) {
    const uint64_t shifted = (value & ~(UINT64_MAX << count)) << at % 32;
    uint32_t *words = (uint32_t *)sweep->plain + min_u32(at / 32, sweep->header.plain_bytes / 4);
    if ((uint32_t)shifted)
        (void)team_set_bits(words, (uint32_t)shifted);
    if (shifted >> 32)
        (void)team_set_bits(words + 1, (uint32_t)(shifted >> 32));
}

/* Other blocks follow the plain bits, so reading a little past them is safe. */
TEAM_FN uint64_t get_plain(const lcz_sweep *sweep, uint32_t at, uint32_t count) {
    const uint64_t window = load_window(sweep->plain + min_u32(at / 8, sweep->header.plain_bytes));
    return window >> at % 8 & ~(UINT64_MAX << count);
}

/* Notes and counts a lane's symbol, and writes its plain bits. */
TEAM_FN void put_residual(lcz_team *team, const lcz_sweep *sweep, sweep_coder *coder,
                          uint16_t *noted, uint32_t grade, uint64_t z, uint32_t bits) {
    const uint32_t low_bits = sweep_low_bits(grade);
    const uint64_t high = z >> low_bits % 64;
    const uint32_t symbol =
        high < SWEEP_PLAIN_SYMBOLS
            ? (uint32_t)high
            : min_u32(bit_length64(high) + SWEEP_PLAIN_SYMBOLS - 6, SWEEP_SYMBOLS - 1);
    const uint32_t count = only_if(noted != NULL, plain_bits_of(symbol, low_bits, bits));
    const uint32_t at = warp_advance(&coder->bits, count);
    if (!noted)
        return;
    *noted = (uint16_t)(sweep_table(grade) * SWEEP_SYMBOLS + symbol);
    team_add(&team->tables.symbols.counts[*noted], 1);
    put_plain(sweep, at, (uint32_t)z, min_u32(count, 32));
    if (bits > 32)
        put_plain(sweep, at + 32, (uint32_t)(z >> 32), minus_or_zero(count, 32));
}

/* Takes a lane's symbol from its state, and then its plain bits. */
TEAM_FN uint64_t get_residual(const lcz_team *team, const lcz_sweep *sweep, sweep_coder *coder,
                              uint32_t lane, bool coded, uint32_t grade, uint32_t bits) {
    const lcz_symbol_tables *symbols = &team->tables.symbols;
    const uint32_t old = coder->states[WARP_SLOT(lane)];
    const uint32_t slot = old % (1U << SWEEP_PRECISION);
    const uint32_t symbol = team->lookup[sweep_table(grade) << SWEEP_PRECISION | slot];
    const uint32_t entry = sweep_table(grade) * SWEEP_SYMBOLS + symbol;
    const uint32_t state =
        symbols->frequencies[entry] * (old >> SWEEP_PRECISION) + slot - symbols->starts[entry];
    const uint32_t hungry = coded && state < LCZ_RANS_LOW;
    const uint32_t next = warp_advance(&coder->words, hungry);
    const uint32_t word =
        load_word_2(sweep->words + 2 * (size_t)min_u32(next, sweep->header.words - 1));
    coder->states[WARP_SLOT(lane)] = coded ? state << 16 * hungry | (word & (0 - hungry)) : old;

    const uint32_t count = only_if(coded, plain_bits_of(symbol, sweep_low_bits(grade), bits));
    const uint32_t at = warp_advance(&coder->bits, count);
    uint64_t z = get_plain(sweep, at, min_u32(count, 32));
    if (bits > 32)
        z |= get_plain(sweep, at + 32, minus_or_zero(count, 32)) << 32;
    const uint64_t lead = symbol < SWEEP_PLAIN_SYMBOLS ? symbol : 1;
    return count < 64 ? lead << count | z : z;
}

typedef float sweep_sum_1;
typedef float sweep_sum_2;
typedef float sweep_sum_4;
typedef double sweep_sum_8;

#define LCZ_TEMPLATE "codec/sections/sweep.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

TEAM_FN void W(find_bases)(const lcz_team *team, const lcz_sweep *sweep, sweep_step step,
                           WORD *bases) {
    SWEEP_LANES (lane)
        bases[WARP_SLOT(lane)] = (WORD)sweep->bias;
    OUTER_FOR (i, sweep->based ? 2U : 0) {
        const lcz_placed_tap tap = team->taps[i ? SWEEP_LEFT : SWEEP_ABOVE];
        const WORD *cells = (const WORD *)sweep_cells(team) + tap_place(sweep, step, &tap, 0);
        SWEEP_LANES (lane) {
            const WORD cell = cells[lane], old = bases[WARP_SLOT(lane)];
            const bool applies = tap_applies(&tap, step.row + lane, lane_column(sweep, step, lane));
            bases[WARP_SLOT(lane)] = applies ? cell : old;
        }
    }
}

/* `spread`: each row has its own weights. `everywhere`: the tap applies to all lanes. */
TEAM_FN void W(add_terms)(const lcz_team *team, const lcz_sweep *sweep, sweep_step step,
                          const lcz_placed_tap *tap, const uint8_t *weights, bool spread,
                          bool everywhere, W(sweep_sum) * sums) {
    const WORD *plus = (const WORD *)sweep_cells(team) + tap_place(sweep, step, tap, 0);
    const WORD *minus = (const WORD *)sweep_cells(team) + tap_place(sweep, step, tap, 1);
    SWEEP_LANES (lane) {
        const bool applies =
            everywhere || tap_applies(tap, step.row + lane, lane_column(sweep, step, lane));
        const SIGNED_WORD term = (SIGNED_WORD)(plus[lane] - minus[lane]);
        sums[WARP_SLOT(lane)] +=
            (W(sweep_sum))(int16_t)load_word_2(weights + 2 * (size_t)(spread ? lane : 0)) *
            (W(sweep_sum))(term & -(int32_t)applies);
    }
}

TEAM_FN void W(sum_terms)(const lcz_team *team, const lcz_sweep *sweep, sweep_step step,
                          bool spread, W(sweep_sum) * sums) {
    const uint32_t sets = ((sweep->rows - 1) >> sweep->header.set_log) + 1;
    const uint8_t *weights =
        sweep->weights + 2 * (size_t)(step.channel * sweep->header.taps * sets +
                                      (step.row >> sweep->header.set_log));
    SWEEP_LANES (lane)
        sums[WARP_SLOT(lane)] = 0;
    OUTER_FOR (i, sweep->header.taps) {
        const lcz_placed_tap tap = team->taps[SWEEP_NEIGHBOURS + i];
        if (TEAM_SIZE == 1 && tap_applies(&tap, step.row, step.column) &&
            lane_column(sweep, step, LCZ_GROUP - 1) - tap.first_column < tap.columns)
            W(add_terms)
        (team, sweep, step, &tap, weights + 2 * (size_t)(i * sets), spread, true, sums);
        else W(add_terms)(team, sweep, step, &tap, weights + 2 * (size_t)(i * sets), spread, false,
                          sums);
    }
}

/* A sum in halves, rounded down. It tells the nearest whole number, and on which side of that the
 * sum lies. */
TEAM_FN void W(round_sum)(W(sweep_sum) sum, WORD *guess, WORD *flip) {
    const W(sweep_sum) most = (W(sweep_sum))((uint64_t)1 << (WIDTH == 8 ? 62 : 30));
    W(sweep_sum) halves = sum / (1 << (LCZ_WEIGHT_BITS - 1));
    halves = halves > most ? most : halves;
    halves = halves < -most ? -most : halves;
#if WIDTH == 8
    const int64_t whole = (int64_t)halves - (halves < 0);
#else
    const int32_t whole = (int32_t)halves - (halves < 0);
#endif
    *guess = (WORD)((whole + 1) >> 1);
    *flip = (WORD)((whole & 1) - 1);
}

/* What the lanes know before their residuals. */
typedef struct {
    WORD bases[WARP_SHARE(LCZ_GROUP)];
    WORD guesses[WARP_SHARE(LCZ_GROUP)];
    WORD flips[WARP_SHARE(LCZ_GROUP)]; /* all ones where the residual is negated */
    float sizes[WARP_SHARE(LCZ_GROUP)];
    uint32_t grades[WARP_SHARE(LCZ_GROUP)];
    uint32_t elements[WARP_SHARE(LCZ_GROUP)];
    uint32_t coded[WARP_SHARE(LCZ_GROUP)];
} W(forecast);

TEAM_FN void W(look_around)(const lcz_team *team, const lcz_sweep *sweep, sweep_step step,
                            W(forecast) * seen) {
    W(sweep_sum) sums[WARP_SHARE(LCZ_GROUP)];
    W(find_bases)(team, sweep, step, seen->bases);
    /* Constants give a CPU a loop for each case. */
    if (TEAM_SIZE > 1)
        W(sum_terms)(team, sweep, step, !sweep->header.set_log, sums);
    else if (sweep->header.set_log)
        W(sum_terms)(team, sweep, step, false, sums);
    else
        W(sum_terms)(team, sweep, step, true, sums);
    expect_sizes(team, sweep, step, seen->sizes);
    SWEEP_LANES (lane) {
        const uint32_t own = WARP_SLOT(lane);
        WORD guess;
        W(round_sum)(sums[own], &guess, &seen->flips[own]);
        seen->guesses[own] = (WORD)(seen->bases[own] + guess);
        seen->grades[own] = size_grade(seen->sizes[own]);
        seen->elements[own] = lane_element(sweep, step, lane);
        seen->coded[own] = seen->elements[own] < sweep->count;
    }
    WARP_FOR (lane, only_if(sweep->mask != NULL, LCZ_GROUP)) {
        if (seen->coded[WARP_SLOT(lane)])
            seen->coded[WARP_SLOT(lane)] = !bit_at(sweep->mask, seen->elements[WARP_SLOT(lane)]);
    }
    warp_sync();
}

TEAM_FN WORD W(flipped)(WORD x, WORD flip) {
    return (WORD)((WORD)(x ^ flip) - flip);
}

/* Without a branch, so that a CPU's loop stays one of vectors. */
TEAM_FN WORD W(either)(uint32_t one_or_zero, WORD x, WORD otherwise) {
    return (WORD)(otherwise ^ ((x ^ otherwise) & (WORD)(0 - (WORD)one_or_zero)));
}

/* Gives the lanes that have an element their cell and their size. */
TEAM_FN void W(settle_step)(const lcz_team *team, const lcz_sweep *sweep, sweep_step step,
                            const W(forecast) * seen, const WORD *residuals) {
    /* A row without neighbours starts with the plain mean of its residuals. */
    const uint32_t warming =
        sweep->header.skew ? 0 : 256 / (step.column / sweep->header.channels + 1);
    const float rate = (float)max_u32(sweep->header.rate, warming) / 256;
    WORD *cells = (WORD *)sweep_cells(team) + step.place;
    uint16_t *sizes = sweep_sizes(team, sweep) + step.place;
    SWEEP_LANES (lane) {
        const uint32_t own = WARP_SLOT(lane);
        const WORD x = (WORD)(seen->guesses[own] + W(flipped)(residuals[own], seen->flips[own]));
        const WORD value = W(either)(seen->coded[own], x, seen->bases[own]);
        cells[lane] = W(either)(seen->elements[own] < sweep->count, value, cells[lane]);
    }
    SWEEP_LANES (lane) {
        const uint32_t own = WARP_SLOT(lane);
        const float size =
            magnitude_4(W(signed_float)(residuals[own])) + as_real_4(SWEEP_LEAST_SIZE);
        const float share = rate * (float)(int32_t)seen->coded[own];
        const uint32_t blend = as_bits_4(seen->sizes[own] + share * (size - seen->sizes[own]));
        sizes[lane] = (uint16_t)(sizes[lane] ^ only_if(seen->elements[own] < sweep->count,
                                                       sizes[lane] ^ blend >> SWEEP_SIZE_SHIFT));
    }
    warp_sync();
}

TEAM_FN void W(take_step)(lcz_team *team, const lcz_sweep *sweep, sweep_step step,
                          sweep_coder *coder, bool encodes) {
    WORD *elements = (WORD *)sweep->elements;
    WORD residuals[WARP_SHARE(LCZ_GROUP)] = {0};
    W(forecast) seen;
    W(look_around)(team, sweep, step, &seen);
    SWEEP_LANES (lane) {
        const uint32_t own = WARP_SLOT(lane);
        const bool coded = seen.coded[own];
        uint16_t *noted = sweep_symbols(team) + step.place + lane;
        if (encodes && seen.elements[own] < sweep->count) {
            *noted = SWEEP_NO_SYMBOL;
            residuals[own] = W(flipped)((WORD)(elements[seen.elements[own]] - seen.guesses[own]),
                                        seen.flips[own]);
        }
        /* The lanes of a GPU have to stay together. */
        if (TEAM_SIZE == 1 && !coded)
            continue;
        if (encodes)
            put_residual(team, sweep, coder, coded ? noted : NULL, seen.grades[own],
                         W(zigzag)(residuals[own]), BITS);
        else
            residuals[own] = W(unzigzag)(
                (WORD)get_residual(team, sweep, coder, lane, coded, seen.grades[own], BITS));
    }
    W(settle_step)(team, sweep, step, &seen, residuals);
    const WORD *cells = (const WORD *)sweep_cells(team) + step.place;
    WARP_FOR (lane, encodes ? 0 : LCZ_GROUP) {
        if (seen.elements[WARP_SLOT(lane)] < sweep->count)
            elements[seen.elements[WARP_SLOT(lane)]] = cells[lane];
    }
}

/* For one warp, after place_taps and clear_cells. */
TEAM_FN void W(walk)(lcz_team *team, const lcz_sweep *given, sweep_coder *coder, bool encodes) {
    team_state_is_shared(team);
    const lcz_sweep sweep = *given;
    ROLLED for (uint32_t row = 0; row < sweep.rows; row += LCZ_GROUP) {
        ROLLED for (uint32_t column = 0, end = band_steps(&sweep, row); column < end; column++)
            W(take_step)(team, &sweep, step_at(&sweep, row, column), coder, encodes);
    }
}

/* A cell reads as 0 until its turn. So do the sizes and the margins, which lanes load in vain. */
TEAM_FN void W(clear_cells)(const lcz_team *team, const lcz_sweep *sweep) {
    const uint16_t *end =
        sweep_sizes(team, sweep) + sweep->rows * sweep->header.columns + LCZ_GROUP;
    TEAM_FOR (i, (uint32_t)((const uint8_t *)end - team->scratch + 7) / 8)
        ((uint64_t *)team->scratch)[i] = 0;
    team_sync();
}

/* The encoder's walk. Returns how many plain bits there are. */
TEAM_STAGE uint32_t W(note_symbols)(lcz_team *team, const lcz_sweep *sweep) {
    sweep_coder coder = {{0}, 0, 0};
    W(clear_cells)(team, sweep);
    TEAM_WARPS (only, 1)
        W(walk)(team, sweep, &coder, true);
    team_maxima(&coder.bits, 1);
    return coder.bits;
}

#endif
