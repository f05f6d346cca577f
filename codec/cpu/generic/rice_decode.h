/* From the unary and extra words of a series to its quotients, on the CPU. */
#ifndef LCZ_CODEC_CPU_GENERIC_RICE_DECODE_H
#define LCZ_CODEC_CPU_GENERIC_RICE_DECODE_H

#include "codec/cpu/generic/bit_tables.h"
#include "codec/cpu/generic/rice_classes.h"

typedef struct {
    const uint8_t *ends;             /* of the next unary codes, after that of the code before */
    const uint8_t *extras;           /* with room behind them for those of one more batch */
    size_t extras_used, extras_size; /* in bits */
} rice_reader;

/* The quotients of up to BATCH groups. Those in the list have only their class as their byte. */
typedef struct {
    plane bytes[BATCH] TEAM_ALIGNED;
    uint16_t places[BATCH * LCZ_GROUP];
    uint32_t quotients[BATCH * LCZ_GROUP];
    size_t listed;
} rice_batch;

/* Appends the places of a word's set bits, counted from `first`. */
TEAM_FN uint8_t *list_word_ends(uint8_t *next, uint32_t bits, uint8_t first) {
#ifdef LCZ_AVX512
    const __m256i numbers = _mm512_castsi512_si256((__m512i)(BYTE_NUMBERS + first));
    *(plane *)next = (plane)_mm256_maskz_compress_epi8(bits, numbers);
    return next + count_bits(bits);
#elif defined(LCZ_NEON)
    /* Only vectors count bits, so all bytes are counted at once. The product sums them up. */
    const uint32_t ends = ((uint32x2_t)vcnt_u8(vcreate_u8(bits)))[0] * 0x01010101;
    UNROLLED (byte, 4)
        store_u64(next + (ends << 8 >> 8 * byte & 255),
                  lane_places[bits >> 8 * byte & 255] + (first + 8 * byte) * BYTE_ONES);
    return next + (ends >> 24);
#else
    UNROLLED (byte, 4)
        store_u64(next + count_bits(bits & ~(UINT32_MAX << 8 * byte)),
                  lane_places[bits >> 8 * byte & 255] + (first + 8 * byte) * BYTE_ONES);
    return next + count_bits(bits);
#endif
}

/* Lists where the set bits of `words` are, so that two neighbours differ by a class plus one.
 * Returns whether there are `count`, and some in each word: then places modulo 64 are enough.
 * `places` has room for one before them, and 128 more. */
TEAM_STAGE bool find_unary_ends(const uint8_t *words, size_t word_count, size_t count,
                                uint8_t *places) {
    const uint8_t *end = words + 4 * word_count;
    uint8_t *next = places;
    uint32_t least = UINT32_MAX;
    places[-1] = UINT8_MAX;
    for (size_t i = 0; i < word_count; i++)
        least = min_u32(least, load_u32(words + 4 * i));
    for (; end - words >= 8 && next < places + count; words += 8) {
        const uint32_t second = load_u32(words + 4);
        next = list_word_ends(list_word_ends(next, load_u32(words), 0), second, 32);
    }
    if (end - words == 4)
        next = list_word_ends(next, load_u32(words), 0);
    return least != 0 && end - words < 8 && next == places + count;
}

TEAM_FN uint32_t bits_from(const uint8_t *bytes, size_t place) {
    return (uint32_t)(load_u64(bytes + place / 8) >> place % 8);
}

/* Turns the classes into quotients. Returns whether there are enough extra bits. */
TEAM_FN bool read_extras(rice_reader *reader, size_t groups, rice_batch *batch) {
    const uint8_t *extras = reader->extras;
    size_t used = reader->extras_used;
#ifdef BYTE_SHUFFLES
    extras_layout layouts[BATCH];
    for (size_t i = 0; i < groups; i++)
        layouts[i] = lay_out_extras(batch->bytes[i]);
#endif
    for (size_t i = 0; i < groups; i++) {
        const plane classes = batch->bytes[i];
#ifdef BYTE_SHUFFLES
        if (__builtin_expect(extras_are_short(&layouts[i], classes), 1)) {
            batch->bytes[i] = unpack_extras(&layouts[i], classes, bits_from(extras, used));
            used += extras_size(&layouts[i]);
            continue;
        }
#endif
        for (uint32_t left = small_bytes_above(classes, RICE_LAST_EXACT); left; left &= left - 1) {
            const uint32_t own = BYTE_OF(batch->bytes[i], lowest_bit(left));
            batch->places[batch->listed] = (uint16_t)(i * LCZ_GROUP + lowest_bit(left));
            batch->quotients[batch->listed++] = rice_quotient(own, bits_from(extras, used));
            used += own - RICE_LAST_EXACT;
        }
    }
    reader->extras_used = used;
    return used <= reader->extras_size;
}

/* Returns whether the codes keep their limits. A group without any gets zeros. */
TEAM_STAGE bool read_rice(rice_reader *reader, const uint8_t *grades, size_t groups,
                          uint32_t element_bits, rice_batch *batch) {
    const bool tail = reader->extras_size != 0;
    const uint8_t *ends = reader->ends;
    plane excess = {0};
    for (size_t i = 0; i < groups; i++) {
        plane classes = {0};
        if (grades[i] >= RICE_FIRST_GRADE) {
            const plane *own = (const plane *)ends, *before = (const plane *)(ends - 1);
            const uint32_t room = element_bits - rice_low_bits(grades[i]);
            const uint8_t too_high = (uint8_t)(UINT32_MAX << min_u32(room, RICE_CLASS_BITS));
            EACH_PART (j) {
                PART_OF(classes, j) = (PART_OF(*own, j) - PART_OF(*before, j) - 1) & 63;
                PART_OF(excess, j) |= PART_OF(classes, j) & too_high;
            }
            ends += LCZ_GROUP;
            if (!classes_fit(classes, tail))
                return false;
        }
        batch->bytes[i] = classes;
    }
    reader->ends = ends;
    batch->listed = 0;
    return !small_bytes_above(excess, 0) && (!tail || read_extras(reader, groups, batch));
}

#endif
