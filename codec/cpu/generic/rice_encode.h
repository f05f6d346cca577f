/* From residuals to the unary and extra words of a series, on the CPU. */
#ifndef LCZ_CODEC_CPU_GENERIC_RICE_ENCODE_H
#define LCZ_CODEC_CPU_GENERIC_RICE_ENCODE_H

#include "codec/cpu/generic/rice_classes.h"

/* A string of bits that is being written. Its memory has 8 bytes to spare. */
typedef struct {
    uint8_t *bytes;
    uint64_t pending; /* the bits of the last byte, while that is not full */
    size_t size;      /* in bits */
} bit_sink;

/* `count` is at most 56. */
TEAM_FN void append_bits(bit_sink *sink, uint64_t bits, size_t count) {
    const size_t held = sink->size % 8;
    const uint64_t word = sink->pending | bits << held;
    store_u64(sink->bytes + sink->size / 8, word);
    sink->pending = word >> ((held + count) & 56);
    sink->size += count;
}

/* Returns the words that the bits fill. */
TEAM_FN uint32_t finish_bits(bit_sink *sink) {
    append_bits(sink, 0, 0);
    return group_count((uint32_t)sink->size);
}

TEAM_STAGE void write_unary(bit_sink *out, const plane *classes, const uint8_t *grades,
                            size_t groups) {
    uint64_t halves[2 * BATCH];
    size_t count = 0;
    for (size_t i = 0; i < groups; i++) {
        code_in_unary(classes[i], halves + count);
        count += only_if(grades[i] >= RICE_FIRST_GRADE, 2);
    }
    bit_sink sink = *out;
    for (size_t i = 0; i < count; i++) {
        uint64_t codes = halves[i];
        if (__builtin_expect(codes >> 56 != 0, 0)) {
            append_bits(&sink, codes & 255, 8);
            codes >>= 8;
        }
        append_bits(&sink, codes, 64 - (size_t)__builtin_clzll(codes));
    }
    *out = sink;
}

#define LCZ_TEMPLATE "codec/cpu/generic/rice_encode.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

/* The low byte of each quotient. */
TEAM_FN plane W(quotient_bytes)(const WORD *elements, uint32_t k) {
    WORD run[LCZ_GROUP];
    plane planes[WIDTH];
    W(load_ordered)(elements, run);
    EACH_VECTOR (i)
        VECTOR_AT(run, i) = W(lanes_down)(VECTOR_AT(run, i), k);
    W(split_planes)(run, planes);
    return planes[0];
}

/* Corrects the classes of quotients that are more than bytes. */
TEAM_FN plane W(mend_classes)(const WORD *elements, uint32_t k, plane classes) {
    WORD highs[LCZ_GROUP];
    uint8_t mended[LCZ_GROUP];
    *(plane *)mended = classes;
    EACH_VECTOR (i)
        VECTOR_AT(highs, i) = VECTOR_AT(elements, i) >> (k + 8);
    for (uint32_t left = ~W(equal_bits)(highs, 0); left; left &= left - 1)
        mended[lowest_bit(left)] = (uint8_t)rice_class((uint32_t)(elements[lowest_bit(left)] >> k));
    return *(plane *)mended;
}

/* `bytes` are the low bytes of the quotients. */
TEAM_FN void W(write_extras)(bit_sink *out, const WORD *elements, const uint8_t *grades,
                             const plane *classes, const plane *bytes, size_t groups) {
    bit_sink sink = *out;
#ifdef BYTE_SHUFFLES
    extras_layout layouts[BATCH];
    for (size_t i = 0; i < groups; i++)
        layouts[i] = lay_out_extras(classes[i]);
#endif
    for (size_t i = 0; i < groups; i++, bytes++, elements += LCZ_GROUP) {
#ifdef BYTE_SHUFFLES
        if (__builtin_expect(extras_are_short(&layouts[i], classes[i]), 1)) {
            append_bits(&sink, pack_extras(&layouts[i], classes[i], *bytes),
                        extras_size(&layouts[i]));
            continue;
        }
#endif
        for (uint32_t left = small_bytes_above(classes[i], RICE_LAST_EXACT); left;
             left &= left - 1) {
            const uint32_t own = BYTE_OF(classes[i], lowest_bit(left));
            const uint32_t quotient =
                (uint32_t)(elements[lowest_bit(left)] >> rice_low_bits(grades[i]));
            append_bits(&sink, quotient - rice_quotient(own, 0), own - RICE_LAST_EXACT);
        }
    }
    *out = sink;
}

/* Appends the codes of up to BATCH groups, and raises the grade of one that does not fit. Without a
 * tail, all quotients are bytes. */
TEAM_STAGE void W(write_rice)(const WORD *elements, size_t groups, const uint8_t *widths, bool tail,
                              uint8_t *grades, bit_sink *unary, bit_sink *extras) {
    plane bytes[BATCH] TEAM_ALIGNED;
    plane classes[BATCH] TEAM_ALIGNED;
    if (groups == 0)
        return;
    for (size_t i = 0; i < groups; i++) {
        plane own = bytes[i] = (plane){0};
        for (; grades[i] >= RICE_FIRST_GRADE; grades[i]++) {
            const uint32_t k = rice_low_bits(grades[i]);
            bytes[i] = W(quotient_bytes)(elements + i * LCZ_GROUP, k);
            own = tail ? classes_of_bytes(bytes[i]) : bytes[i];
            if (WIDTH > 1 && __builtin_expect(widths[i] > k + 8, 0))
                own = W(mend_classes)(elements + i * LCZ_GROUP, k, own);
            if (__builtin_expect(classes_fit(own, tail), 1))
                break;
        }
        classes[i] = own;
    }
    write_unary(unary, classes, grades, groups);
    if (tail)
        W(write_extras)(extras, elements, grades, classes, bytes, groups);
}

#endif
