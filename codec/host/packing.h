/* Template: bit packing on the CPU, with the split into low bits and rANS symbols. */

#ifndef LCZ_CODEC_HOST_PACKING_H
#define LCZ_CODEC_HOST_PACKING_H
typedef uint16_t plane_pairs __attribute__((vector_size(LCZ_GROUP)));

TEAM_FN uint32_t plane_bits(plane lanes) {
    uint32_t bits = 0;
    for (uint32_t i = 0; i < LCZ_GROUP; i += lanes_1)
        bits |= lane_bits_1(*(vector_1 *)((uint8_t *)&lanes + i)) << i;
    return bits;
}

/* Counts in four arrays in turn, so that a repeated symbol does not wait for its own store. */
typedef struct {
    uint32_t counts[4][LCZ_MAX_TABLES][256];
} symbol_counter;

TEAM_FN void count_symbols(lcz_team *team, const lcz_series *series, uint32_t width) {
    symbol_counter *counter = (symbol_counter *)team->spare;
    EACH (way, 4) {
        TEAM_FOR (table, series->tables)
            memset(counter->counts[way][table], 0, series->alphabet * sizeof(uint32_t));
    }
    TEAM_FOR (group, group_count(series->count)) {
        const uint8_t *symbols = series->elements + (size_t)group * LCZ_GROUP * width;
        uint32_t *counts = counter->counts[0][level_table(team->levels[group], series->tables)];
        UNROLLED (i, LCZ_GROUP)
            counts[i % 4 * LCZ_MAX_TABLES * 256 + (size_t)symbols[i]]++;
    }
    TEAM_FOR (table, series->tables) {
        TEAM_FOR (symbol, series->alphabet) {
            EACH (way, 4)
                team->side.symbols.counts[table][symbol] += counter->counts[way][table][symbol];
        }
    }
}
#endif

/* The or of elements j, j + 8, j + 16 and j + 24, for each j below 8. */
typedef WORD W(eight) __attribute__((vector_size(8 * WIDTH), aligned(1), may_alias));

TEAM_FN uint8_t W(group_level)(const WORD *run, bool entropy) {
    const W(eight) *parts = (const W(eight) *)run;
    W(eight) eight = parts[0] | parts[1] | parts[2] | parts[3];
    if (!entropy) {
        uint64_t all = 0;
        EACH (i, WIDTH)
            all |= load_u64((const uint8_t *)&eight + 8 * i);
        for (uint32_t half = 32; half >= BITS; half /= 2)
            all |= all >> half;
        return (uint8_t)W(bit_length)((WORD)all);
    }
#if defined(__AVX2__) && WIDTH <= 4
    /* A float's exponent is a bit length, once the bit below the top one cannot round it up. */
    __m256i x = (__m256i) __builtin_convertvector(eight, eight_words);
    __m256i exponents = _mm256_srli_epi32(
        (__m256i)_mm256_cvtepi32_ps(_mm256_andnot_si256(_mm256_srli_epi32(x, 1), x)), 23);
    __m256i lengths = _mm256_min_epi16(_mm256_subs_epu16(exponents, _mm256_set1_epi32(126)),
                                       _mm256_set1_epi32(32));
    __m128i sums =
        _mm_sad_epu8(_mm256_castsi256_si128(lengths) + _mm256_extracti128_si256(lengths, 1),
                     _mm_setzero_si128());
    return group_scale((uint32_t)_mm_cvtsi128_si32(sums + _mm_unpackhi_epi64(sums, sums)));
#else
    uint32_t sum = 0;
    EACH (i, 8)
        sum += W(bit_length)(eight[i]);
    return group_scale(sum);
#endif
}

TEAM_FN VECTOR W(zigzag_lanes)(VECTOR x) {
    return (x + x) ^ (VECTOR)((W(signed_vector))x < 0);
}

TEAM_FN void W(measure_groups)(WORD *elements, uint32_t count, uint8_t *levels, WORD bias,
                               bool difference, bool zigzag, bool entropy) {
    const uint32_t groups = group_count(count);
    for (uint32_t group = groups; group-- > 0;) {
        WORD *own = elements + group * LCZ_GROUP;
        WORD run[LCZ_GROUP];
        EACH_VECTOR (i) {
            VECTOR x = VECTOR_AT(own, i) - bias;
            if (difference)
                x -= VECTOR_AT(own - 1, i);
            if (zigzag)
                x = W(zigzag_lanes)(x);
            VECTOR_AT(run, i) = x;
        }
        if (group + 1 == groups)
            W(replace_marked)(run, ~group_bits(group, count), 0);
        W(store_run)(own, 0, run);
        levels[group] = W(group_level)(run, entropy);
    }
}

/* Turns the elements into residuals, with zeros to the end of the last group, and leaves each
 * group's width, or for rANS its scale, in team->levels. A fused difference comes with zigzag and
 * without a bias. The element before each buffer is there to be borrowed. */
TEAM_STAGE void W(measure)(lcz_team *team, const lcz_series *series, const lcz_residual_form *form,
                           bool entropy) {
    WORD *elements = (WORD *)series->elements;
    elements[-1] = 0;
    if (form->difference && entropy)
        W(measure_groups)(elements, series->count, team->levels, 0, true, true, true);
    else if (form->difference)
        W(measure_groups)(elements, series->count, team->levels, 0, true, true, false);
    else
        W(measure_groups)
    (elements, series->count, team->levels, (WORD)form->bias, false, form->zigzag, entropy);
}

/* Leaves in `upper` the planes from the one that the pieces come of. */
TEAM_FN void W(put_low_bits)(low_cursor *cursor, const WORD *elements, WORD bias, uint32_t bits,
                             plane *upper, uint8_t *bin) {
    WORD run[LCZ_GROUP];
    plane planes[WIDTH];
    W(load_ordered)(elements, run);
    EACH_VECTOR (i)
        VECTOR_AT(run, i) -= bias;
    W(split_planes)(run, planes);
    UNROLLED (i, WIDTH)
        *plane_place(cursor, bits, upper, i) = planes[i];
    cursor->planes += bits / 8 * sizeof(plane);
    put_pieces(cursor, (const uint8_t *)(WIDTH == 1 ? planes : upper), bits, bin);
}

/* The eight bits above the low ones. */
TEAM_FN plane W(high_byte)(const plane *upper, uint32_t bits) {
    const uint32_t shift = bits % 8;
    const uint8_t own = (uint8_t)(255 >> shift);
    return ((plane)((plane_pairs)upper[0] >> shift) & own) |
           ((plane)((plane_pairs)upper[1] << (8 - shift)) & (uint8_t)~own);
}

TEAM_FN uint8_t *W(put_escapes)(const WORD *run, uint32_t bits, uint32_t last_plain,
                                uint8_t *symbols, uint8_t *escapes) {
    uint32_t escaping = 0;
    EACH_VECTOR (i)
        escaping |= W(lane_bits)((VECTOR)(VECTOR_AT(run, i) >> bits > (WORD)last_plain)) << i;
    for (; escaping; escaping &= escaping - 1) {
        WORD high = run[lowest_bit(escaping)] >> bits;
        uint32_t size = (W(bit_length)(high) + 7) / 8;
        symbols[lowest_bit(escaping)] = (uint8_t)(last_plain + size);
        W(store_word)(escapes, high);
        escapes += size;
    }
    return escapes;
}

/* Writes the low bits. With tables it leaves the symbols in the elements' place, counted, and the
 * escapes in team->dense, and returns their size. */
TEAM_STAGE uint32_t W(pack)(lcz_team *team, const lcz_series *series, WORD bias, uint8_t *low) {
    low_cursor cursor = start_low_cursor(low, &series->low);
    WORD *elements = (WORD *)series->elements;
    const uint8_t *levels = team->levels;
    const uint32_t tables = series->tables;
    const uint32_t last_plain = series->last_plain;
    uint8_t *escapes = team->dense;
    uint8_t bin[LCZ_GROUP];
    plane room[2 * WIDTH + 1] __attribute__((aligned(32))) = {{0}};
    plane *upper = room + WIDTH;
    TEAM_FOR (group, tables ? 0 : group_count(series->count))
        W(put_low_bits)
    (&cursor, elements + (size_t)group * LCZ_GROUP, 0, levels[group], upper, bin);
    TEAM_FOR (group, tables ? group_count(series->count) : 0) {
        const uint32_t bits = level_low_bits(levels[group], tables);
        WORD *own = elements + group * LCZ_GROUP;
        WORD run[LCZ_GROUP];
        EACH_VECTOR (i)
            VECTOR_AT(run, i) = VECTOR_AT(own, i) - bias;
        upper[1] = (plane){0};
        W(put_low_bits)(&cursor, own, bias, bits, upper, bin);
        *(plane *)own = W(high_byte)(upper, bits);
        escapes = W(put_escapes)(run, bits, last_plain, (uint8_t *)own, escapes);
    }
    if (tables && !series->counted)
        count_symbols(team, series, WIDTH);
    return (uint32_t)(escapes - team->dense);
}

/* `top`: the symbols, if `split`. `upper` has zeros past the planes that are set here. */
TEAM_FN void W(get_low_bits)(low_cursor *cursor, uint32_t bits, bool split, plane top, plane *upper,
                             WORD *run) {
    const uint32_t shift = bits % 8;
    const uint8_t high = (uint8_t)(255 << shift);
    plane planes[WIDTH] __attribute__((aligned(32)));
    get_pieces(cursor, (uint8_t *)upper, bits);
    if (split) {
        upper[0] |= (plane)((plane_pairs)top << shift) & high;
        upper[1] = (plane)((plane_pairs)top >> (8 - shift)) & (uint8_t)~high;
    }
    UNROLLED (i, WIDTH)
        planes[i] = split && WIDTH == 1 ? upper[0] : *plane_place(cursor, bits, upper, i);
    cursor->planes += bits / 8 * sizeof(plane);
    W(join_planes)(planes, run);
}

/* Returns how many bytes the escapes take, which may be more than there are. */
TEAM_FN uint32_t W(get_escapes)(const lcz_series *series, plane symbols, uint32_t bits,
                                const uint8_t *escapes, uint32_t used, WORD *run) {
    const uint32_t last_plain = series->last_plain;
    for (uint32_t escaping = plane_bits((plane)(symbols > (uint8_t)last_plain)); escaping;
         escaping &= escaping - 1) {
        const uint32_t i = lowest_bit(escaping);
        const uint32_t size = symbols[i] - last_plain;
        uint64_t high = 0;
        for (uint32_t byte = 0; byte < size && used + size <= series->escape_bytes; byte++)
            high |= (uint64_t)escapes[used + byte] << 8 * byte;
        run[i] = (WORD)((run[i] & (((uint64_t)1 << bits) - 1)) | high << bits);
        used += size;
    }
    return used;
}

/* `slopes`: the usual form, which is a difference with zigzag and no bias. */
TEAM_FN uint32_t W(unpack_groups)(const lcz_series *series, const uint8_t *levels,
                                  const lcz_residual_form *form, const uint8_t *low,
                                  const uint8_t *escapes, bool split, bool slopes) {
    low_cursor cursor = start_low_cursor(low, &series->low);
    WORD *elements = (WORD *)series->elements;
    const uint32_t tables = series->tables;
    const WORD bias = slopes ? 0 : (WORD)form->bias;
    const bool zigzag = slopes || form->zigzag;
    const bool difference = slopes || form->difference;
    const uint8_t last_plain = (uint8_t)series->last_plain;
    plane room[2 * WIDTH + 1] __attribute__((aligned(32))) = {{0}};
    plane *upper = room + WIDTH;
    VECTOR carry = {0};
    uint32_t used = 0;
    TEAM_FOR (group, group_count(series->count)) {
        const uint32_t bits = split ? level_low_bits(levels[group], tables) : levels[group];
        WORD *own = elements + group * LCZ_GROUP;
        plane symbols = {0};
        if (split)
            symbols = *(const plane *)own;
        WORD run[LCZ_GROUP];
        W(get_low_bits)(&cursor, bits, split, symbols, upper, run);
        if (split && plane_bits((plane)(symbols > last_plain))) {
            W(store_ordered)(own, run);
            used = W(get_escapes)(series, symbols, bits, escapes, used, own);
            W(load_ordered)(own, run);
        }
        EACH_VECTOR (i) {
            VECTOR x = VECTOR_AT(run, i);
            if (zigzag)
                x = (x >> 1) ^ -(x & 1);
            VECTOR_AT(run, i) = x + bias;
        }
        if (difference)
            carry = W(scan_ordered)(run, carry);
        W(store_ordered)(own, run);
    }
    return used;
}

/* The reverse of measure and pack. Returns whether the escapes were used up exactly. */
TEAM_STAGE bool W(unpack)(lcz_team *team, const lcz_series *series, const lcz_residual_form *form,
                          const uint8_t *low, const uint8_t *escapes) {
    const uint8_t *levels = team->levels;
    const bool slopes = form->difference && form->zigzag && !form->bias;
    if (!series->tables && slopes)
        return W(unpack_groups)(series, levels, form, low, NULL, false, true) == 0;
    if (!series->tables)
        return W(unpack_groups)(series, levels, form, low, NULL, false, false) == 0;
    memcpy(team->large, low, series->seed_at);
    memcpy(team->large + series->seed_at, team->upper, series->low.end - series->seed_at);
    uint32_t used = slopes
                        ? W(unpack_groups)(series, levels, form, team->large, escapes, true, true)
                        : W(unpack_groups)(series, levels, form, team->large, escapes, true, false);
    return used == series->escape_bytes;
}
