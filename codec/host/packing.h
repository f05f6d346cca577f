/* Template: bit packing on the CPU, with the split into low bits and rANS symbols. */

#ifndef LCZ_CODEC_HOST_PACKING_H
#define LCZ_CODEC_HOST_PACKING_H
typedef uint16_t plane_pairs __attribute__((vector_size(LCZ_GROUP)));

/* Groups pass through the pieces and through the planes in batches. Two short chains of
 * instructions overlap with their neighbours far better than one long one. */
enum { BATCH = 16 };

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
 * without a bias. The element before each buffer is there to be overwritten. */
TEAM_STAGE void W(measure)(lcz_team *team, const lcz_series *series, lcz_residual_form *form,
                           bool entropy, bool sliced) {
    (void)sliced;
    WORD *elements = (WORD *)series->elements;
    elements[-1] = 0;
    if (form->difference && entropy)
        W(measure_groups)(elements, series->count, team->levels, 0, true, true, true);
    else if (form->difference)
        W(measure_groups)(elements, series->count, team->levels, 0, true, true, false);
    else
        W(measure_groups)
    (elements, series->count, team->levels, (WORD)form->bias, false, form->zigzag, entropy);
    *form = make_form(0, false, false);
}

/* For each group of a batch, its planes from the one that has the pieces on. */
typedef struct {
    plane planes[WIDTH + BATCH * (WIDTH + 1)] __attribute__((aligned(32)));
} W(uppers);

TEAM_FN plane *W(upper_of)(W(uppers) * uppers, size_t index) {
    return uppers->planes + WIDTH + index * (WIDTH + 1);
}

TEAM_FN void W(put_planes)(low_cursor *cursor, const WORD *elements, WORD bias, uint32_t bits,
                           plane *upper) {
    WORD run[LCZ_GROUP];
    plane planes[WIDTH];
    W(load_ordered)(elements, run);
    EACH_VECTOR (i)
        VECTOR_AT(run, i) -= bias;
    W(split_planes)(run, planes);
    UNROLLED (i, WIDTH)
        *plane_place(cursor, bits, upper, i) = planes[i];
    cursor->planes += bits / 8 * sizeof(plane);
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
        WORD high = (WORD)(run[lowest_bit(escaping)] >> bits);
        uint32_t size = (W(bit_length)(high) + 7) / 8;
        symbols[lowest_bit(escaping)] = (uint8_t)(last_plain + size);
        W(store_word)(escapes, high);
        escapes += size;
    }
    return escapes;
}

/* Puts a group's symbols in its place. Returns the end of its escapes. */
TEAM_FN uint8_t *W(put_symbols)(WORD *own, WORD bias, uint32_t bits, uint32_t last_plain,
                                const plane *upper, uint8_t *escapes) {
    WORD run[LCZ_GROUP];
    EACH_VECTOR (i)
        VECTOR_AT(run, i) = VECTOR_AT(own, i) - bias;
    *(plane *)own = W(high_byte)(upper, bits);
    return W(put_escapes)(run, bits, last_plain, (uint8_t *)own, escapes);
}

TEAM_FN uint32_t W(pack_groups)(lcz_team *team, const lcz_series *series, WORD bias, uint8_t *low,
                                bool split) {
    low_cursor cursor = start_low_cursor(low, &series->low);
    const uint32_t groups = group_count(series->count);
    const uint32_t tables = split ? series->tables : 0;
    const uint32_t last_plain = series->last_plain;
    uint8_t *escapes = team->dense;
    uint8_t bin[LCZ_GROUP];
    W(uppers) uppers;
    for (uint32_t first = 0; first < groups; first += BATCH) {
        const size_t size = min_u32(groups - first, BATCH);
        const uint8_t *levels = team->levels + first;
        WORD *elements = (WORD *)series->elements + (size_t)first * LCZ_GROUP;
        prefetch_ahead(team, BATCH * LCZ_GROUP * WIDTH);
        for (size_t i = 0; i < size; i++) {
            plane *upper = W(upper_of)(&uppers, i);
            upper[split] = (plane){0};
            W(put_planes)
            (&cursor, elements + i * LCZ_GROUP, bias, level_low_bits(levels[i], tables), upper);
        }
        for (size_t i = 0; i < size; i++) {
            const uint32_t bits = level_low_bits(levels[i], tables);
            const plane *upper = W(upper_of)(&uppers, i);
            put_pieces(&cursor, (const uint8_t *)upper, bits, bin);
            if (split)
                escapes = W(put_symbols)(elements + i * LCZ_GROUP, bias, bits, last_plain, upper,
                                         escapes);
        }
    }
    return (uint32_t)(escapes - team->dense);
}

/* Writes the low bits. With tables it leaves the symbols in the elements' place, counted, and the
 * escapes in team->dense, and returns their size. */
TEAM_STAGE uint32_t W(pack)(lcz_team *team, const lcz_series *series, const lcz_residual_form *form,
                            uint8_t *low, bool sliced) {
    (void)sliced;
    if (!series->tables)
        return W(pack_groups)(team, series, 0, low, false);
    const uint32_t escape_bytes = W(pack_groups)(team, series, (WORD)form->bias, low, true);
    if (!series->counted)
        count_symbols(team, series, WIDTH);
    return escape_bytes;
}
