/* Reads the Rice codes of a series. Nothing in it says where a line's codes start: that is after a
 * known number of set bits, and its extra bits are after one for each four zeros in a row up to
 * there. */
#ifndef LCZ_CODEC_CUDA_RESIDENT_RICE_DECODE_CUH
#define LCZ_CODEC_CUDA_RESIDENT_RICE_DECODE_CUH

#include "codec/cuda/resident/decoder_state.cuh"

struct unary_words {
    const uint32_t *words;
    uint32_t count;

    /* Past the end it repeats the last. */
    __device__ uint32_t at(uint32_t index) const {
        return words[min_u32(index, count - 1)];
    }
    __device__ uint32_t share() const {
        return (count + TEAM_SIZE - 1) / TEAM_SIZE;
    }
};

/* The bits of `word` that are the last of four zeros. */
template <bool TAIL> TEAM_FN uint32_t extra_bits_in(uint32_t before, uint32_t word) {
    return !TAIL ? 0
                 : ~(word | __funnelshift_l(before, word, 1) | __funnelshift_l(before, word, 2) |
                     __funnelshift_l(before, word, 3));
}

/* Counts the ends of codes in this thread's share of the words, and 16 bits up their extra bits. */
template <bool TAIL> TEAM_FN uint32_t count_codes(unary_words unary) {
    const uint32_t first = TEAM_RANK * unary.share();
    uint32_t counts = 0, before = first ? unary.at(first - 1) : UINT32_MAX;
    ROLLED for (uint32_t i = first; i < min_u32(first + unary.share(), unary.count); i++) {
        const uint32_t word = unary.words[i];
        counts += count_bits(word) + (count_bits(extra_bits_in<TAIL>(before, word)) << 16);
        before = word;
    }
    return counts;
}

/* Where a thread stands in the unary and in the extra words, in bits. */
struct code_places {
    uint32_t unary, extras;
};

/* `shares` holds what comes before each thread's share, as count_codes counts. */
template <bool TAIL>
TEAM_FN code_places find_code(unary_words unary, const uint32_t *shares, uint32_t number) {
    if (number-- == 0)
        return {0, 0};
    uint32_t share = 0;
    ROLLED for (uint32_t step = TEAM_SIZE / 2; step; step /= 2) share +=
        only_if((shares[share + step] & 0xFFFF) <= number, step);
    uint32_t index = share * unary.share(), extras = shares[share] >> 16;
    uint32_t before = index ? unary.at(index - 1) : UINT32_MAX, word = unary.at(index);
    number -= shares[share] & 0xFFFF;
    ROLLED for (; count_bits(word) <= number; before = word, word = unary.at(++index)) {
        number -= count_bits(word);
        extras += count_bits(extra_bits_in<TAIL>(before, word));
    }
    const uint32_t place = place_of_bit(word, number);
    return {32 * index + place + 1,
            extras + count_bits(extra_bits_in<TAIL>(before, word) << (31 - place))};
}

/* 32 or more for zero. */
TEAM_FN uint32_t leading_zeros(uint32_t x) {
#ifdef __CUDA_ARCH__
    asm("bfind.shiftamt.u32 %0, %0;" : "+r"(x));
    return x;
#else
    return 32 - bit_length32(x);
#endif
}

/* A compiler that sees a power of two takes two instructions instead. */
template <typename T> TEAM_FN T multiply_add(T x, T factor, T sum) {
#ifdef __CUDA_ARCH__
    if constexpr (sizeof(T) == 4)
        asm("" : "+r"(factor));
#endif
    return x * factor + sum;
}

/* The codes of half a group, in registers. */
template <bool TAIL> struct half_reader {
    uint32_t high, low, extras;
    uint32_t classes, used; /* the or of those read, and their extra bits */

    __device__ half_reader(unary_words unary, unary_words more, code_places at)
        : classes(0), used(0) {
        const uint32_t index = at.unary / 32, middle = unary.at(index + 1);
        high = __brev(__funnelshift_r(unary.at(index), middle, at.unary));
        low = __brev(__funnelshift_r(middle, unary.at(index + 2), at.unary));
        extras =
            TAIL ? __funnelshift_r(more.at(at.extras / 32), more.at(at.extras / 32 + 1), at.extras)
                 : 0;
    }
    /* A class is 32 or more where the codes are too long. */
    __device__ uint32_t next_quotient(uint32_t *unary_at) {
        const uint32_t own = leading_zeros(high),
                       extra = TAIL ? (uint32_t)max((int32_t)own - RICE_LAST_EXACT, 0) : 0;
        high = __funnelshift_lc(low, high, own + 1);
        low = __funnelshift_lc(0, low, own + 1);
        const uint32_t ones = low_ones((int32_t)extra),
                       quotient = own - extra + ones + (extras & ones);
        extras >>= extra;
        classes |= own, *unary_at += own + 1, used += extra;
        return quotient;
    }
};

TEAM_FN unary_words open_words(bool extras) {
    const open_series &open = decoder()->series;
    return {payload_at<uint32_t>(open.unary_at + only_if(extras, 4 * open.header.unary_words)),
            extras ? open.header.extra_words : open.header.unary_words};
}

/* For a thread whose line has this many `codes`. Where the words do not suit the block's, it gives
 * the start. It starts and ends with a barrier. */
template <bool TAIL> TEAM_STAGE code_places find_codes(uint32_t codes) {
    constexpr uint32_t ENDS = (1 << 20) - 1; /* the halves are counted above them */
    const unary_words unary = open_words(false);
    const uint32_t counts = count_codes<TAIL>(unary), last = unary.at(unary.count);
    uint32_t before[2] = {codes / RICE_HALF << 20 | (counts & 0xFFFF), counts >> 16},
             totals[2] = {};
    team_advance_all<1 + TAIL>(totals, before);
    on_chip()->words[TEAM_RANK] = (before[0] & 0xFFFF) | before[1] << 16;
    team_sync();
    const uint32_t extra_bits = totals[1] - minus_or_zero(leading_zeros(last), RICE_LAST_EXACT);
    const bool sound = (totals[0] >> 20) * RICE_HALF == (totals[0] & ENDS) && last != 0 &&
                       (!TAIL || extra_bits <= 32 * open_words(true).count);
    require_here(sound);
    const code_places at = find_code<TAIL>(unary, on_chip()->words,
                                           only_if(sound && codes, (before[0] >> 20) * RICE_HALF));
    team_sync();
    return at;
}

#define LCZ_TEMPLATE "codec/cuda/resident/rice_decode.cuh"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

/* Adds the quotients to the own line's low bits. `grades` has a byte for each group. It needs the
 * whole block. */
template <bool TAIL> TEAM_STAGE void W(add_quotients)(uint32_t grades) {
    constexpr uint32_t PART = WIDTH == 1 ? RICE_HALF : LCZ_RICE_PART;
    const uint32_t coded = (grades + packed_repeat(128 - RICE_FIRST_GRADE, 8)) & packed_tops(8);
    code_places at = find_codes<TAIL>(count_bits(coded) * (LINE / LINE_GROUPS));
    const unary_words unary = open_words(false), extras = open_words(true);
    const uint32_t element_bits = decoder()->series.element_bits;
    uint32_t excess = 0;
    STRIDED_FOR (half, 0, LINE / RICE_HALF, 1) {
        const uint32_t grade = grades >> half / 2 * 8 & 255, k = grade - RICE_FIRST_GRADE;
        if (grade < RICE_FIRST_GRADE)
            continue;
        const CELL scale = (CELL)1 << k, fitting = W(cell_of)((WORD)((WORD) ~(WORD)0 >> k));
        half_reader<TAIL> codes(unary, extras, at);
        STRIDED_FOR (part, 0, RICE_HALF, PART) {
            const uint32_t offset = own_line() + (half * RICE_HALF + part) * WIDTH;
            CELL cells[PART / PER_CELL];
            W(load_cells)<PART>(on_chip()->work, offset, cells);
            EACH (i, PART / PER_CELL) {
                CELL quotients = 0;
                EACH (lane, PER_CELL)
                    W(set_element)(&quotients, lane, codes.next_quotient(&at.unary));
                cells[i] = multiply_add(TAIL && WIDTH < 4 ? quotients & fitting : quotients, scale,
                                        cells[i]);
            }
            W(store_cells)<PART>(on_chip()->work, offset, cells);
        }
        at.extras += codes.used;
        excess |= codes.classes >> min_u32(element_bits - k, RICE_CLASS_BITS) |
                  (codes.used > RICE_HALF_EXTRA_BITS);
    }
    require_here(excess == 0);
}

#endif
