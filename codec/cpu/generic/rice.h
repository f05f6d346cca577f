/* Rice codes on the CPU: from residuals to the unary and extra words of a series, and back. */
#ifndef LCZ_CODEC_CPU_GENERIC_RICE_H
#define LCZ_CODEC_CPU_GENERIC_RICE_H

#include "codec/cpu/generic/low_bits.h"
#include "codec/cpu/generic/rice_codes.h"
#include "codec/cpu/x86/lane_moves.h"

#ifdef __AVX2__
#include "codec/cpu/x86/rice_avx2.h"
#endif

/* A string of bits that is being written. Its memory has 8 bytes to spare. */
typedef struct {
    uint8_t *bytes;
    uint64_t pending;
    uint32_t size; /* in bits */
} bit_sink;

TEAM_FN void append_bits(bit_sink *sink, uint64_t bits, uint32_t count) {
    const uint32_t held = sink->size % 64;
    const uint64_t word = sink->pending | bits << held;
    store_u64(sink->bytes + sink->size / 64 * 8, word);
    const uint64_t full = 0 - (uint64_t)((held + count) / 64);
    sink->pending = (bits >> 1 >> (63 - held) & full) | (word & ~full);
    sink->size += count;
}

/* Returns the words that the bits fill. */
TEAM_FN uint32_t finish_bits(bit_sink *sink) {
    append_bits(sink, 0, 0);
    return group_count(sink->size);
}

/* Lists where the set bits of `words` are, modulo 256, so that two neighbours differ by a class
 * plus one. Returns whether there are `count`, with no gap that is too long for any class. `places`
 * has room for 64 more. */
TEAM_STAGE bool find_unary_ends(const uint8_t *words, uint32_t word_count, uint32_t count,
                                uint8_t *places) {
    uint8_t *next = places;
    uint32_t word = 0;
    for (; word < word_count && next < places + count; word++) {
        const uint32_t bits = load_u32(words + 4 * word);
        if (!bits)
            return false;
#ifdef LCZ_AVX512
        const __m256i numbers = _mm512_castsi512_si256((__m512i)BYTE_NUMBERS);
        *(plane *)next = (plane)_mm256_maskz_compress_epi8(bits, numbers) + (uint8_t)(32 * word);
        next += count_bits(bits);
#else
        const uint64_t first = (uint8_t)(32 * word) * BYTE_ONES;
        UNROLLED (byte, 4) {
            const uint32_t own = words[4 * word + byte];
            store_u64(next, lane_places[own] + first + 8 * byte * BYTE_ONES);
            next += count_bits(own);
        }
#endif
    }
    return word == word_count && next == places + count;
}

#define LCZ_TEMPLATE "codec/cpu/generic/rice.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

TEAM_FN lcz_group_sizes W(group_sizes)(const WORD *run) {
    lcz_group_sizes sizes = {{0, 0}, 0};
#if defined(__AVX2__) && WIDTH <= 4
    /* The or of each four in a row, as eight words with a half in each lane. */
    __m256i x[WIDTH];
    UNROLLED (i, WIDTH)
        x[i] = _mm256_loadu2_m128i((const __m128i *)run + WIDTH + i, (const __m128i *)run + i);
#if WIDTH == 1
    __m256i quads = x[0] | _mm256_srli_epi32(x[0], 16);
    quads = (quads | _mm256_srli_epi32(quads, 8)) & _mm256_set1_epi32(0xFF);
#elif WIDTH == 2
    __m256i quads = or_neighbours(x[0], x[1]);
    quads = (quads | _mm256_srli_epi32(quads, 16)) & _mm256_set1_epi32(0xFFFF);
#else
    const __m256i quads = or_neighbours(or_neighbours(x[0], x[1]), or_neighbours(x[2], x[3]));
#endif
    const __m256i lengths = word_bit_lengths(quads);
    const __m256i sums = half_sums(lengths);
    __m128i most =
        _mm_max_epu8(_mm256_castsi256_si128(lengths), _mm256_extracti128_si256(lengths, 1));
    most = _mm_max_epu8(most, _mm_shuffle_epi32(most, 0x4E));
    sizes.width = (uint32_t)_mm_cvtsi128_si32(_mm_max_epu8(most, _mm_srli_epi64(most, 32)));
    sizes.scales[0] = (uint32_t)sums[0];
    sizes.scales[1] = (uint32_t)sums[2];
#else
    UNROLLED (quad, LCZ_GROUP / 4) {
        const WORD *own = run + 4 * quad;
        const uint32_t length = W(bit_length)(own[0] | own[1] | own[2] | own[3]);
        sizes.scales[quad / 4] += length;
        sizes.width = max_u32(sizes.width, length);
    }
#endif
    return sizes;
}

/* `width` is the group's. */
TEAM_FN bool W(code_group)(const WORD *run, uint32_t k, uint32_t width, bool tail,
                           rice_codes *codes) {
#ifdef __AVX2__
    if (width <= k + 8) {
        WORD shifted[LCZ_GROUP];
        plane planes[WIDTH];
        W(load_ordered)(run, shifted);
        EACH_VECTOR (i)
            VECTOR_AT(shifted, i) >>= k;
        W(split_planes)(shifted, planes);
        return code_quotient_bytes(planes[0], tail, codes);
    }
#endif
    uint32_t quotients[LCZ_GROUP];
    rice_codes own;
    (void)width;
    EACH (i, LCZ_GROUP)
        quotients[i] = (uint32_t)(run[i] >> k);
    const bool fits = code_quotients(quotients, tail, &own);
    *codes = own;
    return fits;
}

/* Appends the codes of all groups that have any, and raises the grade of one that does not fit. It
 * stops once the words are more than `room`. */
TEAM_STAGE void W(write_rice)(const WORD *elements, uint32_t groups, const uint8_t *widths,
                              bool tail, uint32_t room, uint8_t *grades, bit_sink *sinks) {
    bit_sink unary = sinks[0];
    bit_sink extras = sinks[1];
    for (size_t group = 0; group < groups && unary.size + extras.size <= 32 * room; group++) {
        uint32_t grade = grades[group];
        rice_codes codes;
        if (grade < RICE_FIRST_GRADE)
            continue;
        while (!W(code_group)(elements + group * LCZ_GROUP, grade - RICE_FIRST_GRADE, widths[group],
                              tail, &codes))
            grade++;
        grades[group] = (uint8_t)grade;
        UNROLLED (half, 2)
            append_bits(&unary, codes.unary[half], codes.unary_bits[half]);
        append_bits(&extras, codes.extras[0] | codes.extras[1] << codes.extra_bits[0],
                    codes.extra_bits[0] + codes.extra_bits[1]);
    }
    sinks[0] = unary;
    sinks[1] = extras;
}

/* Adds a group's quotients to its low bits, which `run` has in the order of lane_order.h. `ends`
 * are the places of its unary codes' ends, after that of the code before. Returns whether it keeps
 * the limits. */
TEAM_FN bool W(add_quotients)(WORD *run, uint32_t k, const uint8_t *ends, bit_source *extras) {
    plane planes[WIDTH] = {{0}};
    WORD highs[LCZ_GROUP];
    planes[0] = *(const plane *)ends - *(const plane *)(ends - 1) - 1;
    if (plane_bits(
            (plane)(planes[0] > (uint8_t) ~(UINT32_MAX << min_u32(BITS - k, RICE_CLASS_BITS)))))
        return false;
#ifdef __AVX2__
    if (read_quotient_bytes(planes, extras)) {
        W(join_planes)(planes, highs);
    } else
#endif
    {
        const plane classes = planes[0];
        uint32_t quotients[LCZ_GROUP];
        WORD words[LCZ_GROUP];
        bit_source own = extras ? *extras : (bit_source){NULL, 0, 0};
        if (!read_quotients((const uint8_t *)&classes, extras ? &own : NULL, quotients))
            return false;
        if (extras)
            extras->at = own.at;
        EACH (i, LCZ_GROUP)
            words[i] = (WORD)quotients[i];
        W(load_ordered)(words, highs);
    }
    EACH_VECTOR (i)
        VECTOR_AT(run, i) |= VECTOR_AT(highs, i) << k;
    return true;
}

#endif
