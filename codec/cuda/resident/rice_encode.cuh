/* Writes the unary and extra words of a series. A thread builds half a group's in registers. */
#ifndef LCZ_CODEC_CUDA_RESIDENT_RICE_ENCODE_CUH
#define LCZ_CODEC_CUDA_RESIDENT_RICE_ENCODE_CUH

#include "codec/cuda/resident/residuals.cuh"

struct __align__(16) half_codes {
    uint64_t unary;
    uint32_t extras;
    uint32_t sizes; /* in bits: the unary codes', and 16 bits up the extras' */
};

/* `quotient(i)` gives the half's i-th. The sizes tell whether the rest is of use. */
template <bool TAIL, typename Quotient> TEAM_FN half_codes code_half(Quotient quotient) {
    uint32_t low = 0, high = 0, extras = 0, unary_bits = 0, extra_bits = 0;
    /* Each step shifts in the one that ends the code before, and then this code's zeros. */
    EACH (i, RICE_HALF) {
        const uint32_t own = quotient(i);
        const uint32_t extra = TAIL ? bit_length32((uint32_t)max((int32_t)own - 2, 1)) - 1 : 0;
        const uint32_t size = TAIL ? min_u32(own + 1, RICE_LAST_EXACT + 1) + extra : own + 1;
        low = __funnelshift_rc(low, high, size);
        high = __funnelshift_rc(high, 1, size);
        extras = __funnelshift_r(extras, own - 2, extra);
        unary_bits += size, extra_bits += extra;
    }
    const uint64_t unary = ((uint64_t)high << 32 | low) >> 1 | UINT64_C(1) << 63;
    return {unary >> (64 - unary_bits) % 64, __funnelshift_rc(extras, 0, 32 - extra_bits),
            unary_bits | extra_bits << 16};
}

TEAM_FN bool half_fits(const half_codes &codes) {
    return (codes.sizes & 0xFFFF) <= RICE_HALF_UNARY_BITS &&
           codes.sizes >> 16 <= RICE_HALF_EXTRA_BITS;
}

/* Sets bits in shared memory, from bit `at` on. A compiler would branch around each atomic. */
template <typename Bits> TEAM_FN void or_bits(uint32_t *words, uint32_t at, Bits bits) {
    const uint32_t low = (uint32_t)bits, high = (uint32_t)((uint64_t)bits >> 32);
    const uint32_t parts[3] = {low << at % 32, __funnelshift_l(low, high, at),
                               __funnelshift_l(high, 0, at)};
    EACH (i, 1 + sizeof bits / 4) {
#ifdef __CUDA_ARCH__
        asm volatile(
            "{.reg .pred any; setp.ne.u32 any, %1, 0; @any red.shared.or.b32 [%0], %1;}" ::"r"(
                BUFFER_PLACE(words) + (at / 32 + i) * 4),
            "r"(parts[i])
            : "memory");
#else
        if (parts[i])
            atomicOr(words + at / 32 + i, parts[i]);
#endif
    }
}

/* A line's grades, a byte each, and the words that the whole series has. */
struct coded_line {
    uint32_t grades, unary_words, extra_words;
};

#define LCZ_TEMPLATE "codec/cuda/resident/rice_encode.cuh"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

/* Calls `use(cells)` on the quotients of each half that this thread has of a group. */
template <typename Use> TEAM_FN void W(each_half)(uint32_t index, uint32_t grade, Use use) {
    const uint32_t bits = minus_or_zero(grade, RICE_FIRST_GRADE);
    [[maybe_unused]] constexpr uint32_t TOGETHER = WIDTH < 4 ? 2 : 1;
#pragma unroll TOGETHER
    for (uint32_t half = 0; half < (WIDTH == 8 ? 1 : 2); half++) {
        CELL cells[RICE_HALF / PER_CELL];
        W(load_cells)<RICE_HALF>(on_chip()->work,
                                 own_line() + (2 * index + half) * RICE_HALF * WIDTH, cells);
        EACH (i, RICE_HALF / PER_CELL)
            cells[i] = cells[i] >> bits &
                       (WIDTH < 4 ? W(cell_of)((WORD)((WORD)UINT32_MAX >> bits)) : ~(CELL)0);
        use(cells);
    }
}

/* Codes a group of the own line, at the first grade from `grade` on that fits, and returns that. */
template <bool TAIL>
TEAM_FN uint32_t W(code_group)(uint32_t index, uint32_t grade, half_codes *codes) {
    constexpr uint32_t LAST = WIDTH == 8 ? 0 : 1;
    bool fits = true;
    auto code = [&](const CELL *cells) {
        codes[0] = codes[LAST];
        codes[LAST] =
            code_half<TAIL>([&](uint32_t i) { return (uint32_t)W(element_of)(cells, i); });
        fits &= half_fits(codes[LAST]);
    };
    /* Without a tail, what fits is known before the codes are made. */
    auto measure = [&](const CELL *cells) {
        uint32_t sum = 0;
        EACH (i, RICE_HALF / PER_CELL)
            sum =
                WIDTH < 4 ? __dp4a((uint32_t)cells[i], 0x01010101U, sum) : sum + (uint32_t)cells[i];
        fits &= sum <= RICE_HALF_UNARY_BITS - RICE_HALF;
    };
    do {
        fits = true;
        TAIL ? W(each_half)(index, grade, code) : W(each_half)(index, grade, measure);
        fits = !W(group_maximum)(!fits) || grade < RICE_FIRST_GRADE;
        grade += !fits;
    } while (WIDTH == 8 ? lcz_lanes_any(!fits) : !fits);
    if (!TAIL)
        W(each_half)(index, grade, code);
    EACH (half, LAST + 1)
        codes[half] = grade < RICE_FIRST_GRADE ? half_codes{0, 0, 0} : codes[half];
    return grade;
}

/* Leaves the words in `codes`. Where they do not fit, it returns none, and the widths as grades. */
template <bool TAIL>
TEAM_STAGE coded_line W(write_rice)(uint32_t count, line_grades given, lcz_series_style style) {
    constexpr uint32_t HALVES = LINE / RICE_HALF;
    half_codes codes[HALVES];
    coded_line line = {0, 0, 0};
    uint32_t sizes = 0;
    TEAM_FOR (i, min_u32(code_room(style), 6 * group_count(count) + 3) / 4)
        ((uint4 *)on_chip()->codes)[i] = make_uint4(0, 0, 0, 0);
    const bool works = W(warp_has_any)(count);
    /* Rolled, the loop stays in the cache, and narrow elements' codes wait in local memory. */
    if (works) {
        ROLLED for (uint32_t i = 0; i < LINE_GROUPS; i++) {
            const uint32_t grade =
                rice_grade_within(given.rice >> 8 * i & 255, given.widths >> 8 * i & 255, TAIL);
            half_codes own[2] = {};
            line.grades |= W(code_group)<TAIL>(i, only_if(W(has_group)(count, i), grade), own)
                           << 8 * i;
            EACH (half, HALVES / LINE_GROUPS)
                codes[2 * i + half] = own[half], sizes += own[half].sizes;
        }
    }
    uint32_t at[2] = {sizes & 0xFFFF, sizes >> 16}, totals[2] = {0, 0};
    team_advance_all<TAIL ? 2 : 1>(totals, at);
    line.unary_words = group_count(totals[0]);
    line.extra_words = group_count(totals[1]);
    if (!line.unary_words || !rice_words_fit({0, 0, line.unary_words, line.extra_words}, style))
        return {given.widths, 0, 0};
    if (!works)
        return line;
    at[1] += 32 * line.unary_words;
    EACH (i, HALVES) {
        or_bits(on_chip()->codes, at[0], codes[i].unary);
        at[0] += codes[i].sizes & 0xFFFF;
        if (TAIL)
            or_bits(on_chip()->codes, at[1], codes[i].extras);
        at[1] += codes[i].sizes >> 16;
    }
    return line;
}

#endif
