/* Reads a series: its grades and low bits, and then its Rice codes. */
#ifndef LCZ_CODEC_CUDA_RESIDENT_SERIES_DECODE_CUH
#define LCZ_CODEC_CUDA_RESIDENT_SERIES_DECODE_CUH

#include "codec/cuda/primitives/pieces.cuh"
#include "codec/cuda/resident/residuals.cuh"
#include "codec/cuda/resident/rice_decode.cuh"

#define LCZ_TEMPLATE "codec/cuda/resident/series_decode.cuh"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

/* The low bits of what this thread has of a group. */
TEAM_FN void W(unpack_group)(const uint8_t *low, lcz_low_layout *next, uint32_t bits, CELL *cells) {
    uint32_t words[PLANE_WORDS];
    const uint4 *planes = (const uint4 *)(low + next->planes) + (WIDTH == 8 ? TEAM_RANK % 2 : 0);
    next->planes += bits / 8 * LCZ_GROUP;
    get_pieces(low, next, bits, words);
    EACH (i, GROUP_CELLS) {
        const uint32_t word = WIDTH == 8 && TEAM_RANK % 2 ? words[(4 + i / 4) % PLANE_WORDS]
                                                          : words[i * PER_CELL / 4];
        cells[i] =
            WIDTH == 1
                ? word
                : __byte_perm(word, 0, WIDTH == 2 ? 0x4140 + 0x0202 * (i % 2) : 0x4440 + i % 4);
    }
    ROLLED for (uint32_t plane = bits / 8; plane-- > 0;) {
        vector_cells_4(planes[2 * plane], words);
        if (WIDTH < 8)
            vector_cells_4(planes[2 * plane + 1], words + 4);
        EACH (i, GROUP_CELLS) {
            const uint32_t word = words[i * PER_CELL / 4];
            const uint32_t lower = __byte_perm(
                (uint32_t)cells[i], word, WIDTH == 2 ? 0x2504 + 0x0202 * (i % 2) : 0x2104 + i % 4);
            cells[i] = WIDTH == 1 ? word : (CELL)((uint64_t)cells[i] >> 24 << 32 | lower);
        }
    }
}

/* Those of the own line, a byte each, with zeros for the groups that it lacks. */
TEAM_FN uint32_t W(read_grades)(const open_series &open, uint32_t own_groups) {
    const lcz_page_series series = open.header;
    const uint32_t highest = series_highest_grade(series, open.element_bits);
    /* The word before the grades is the series' own, so a window that ends with them exists. */
    const uint32_t end =
        only_if(own_groups, (TEAM_RANK * LINE / LCZ_GROUP + own_groups) * series.grade_bits) + 31;
    const uint32_t *words = payload_at<uint32_t>(open.grades_at + end / 32 * 4) - 1;
    const uint32_t window =
        __funnelshift_rc(__funnelshift_rc(words[end < 32 ? 0 : -1], words[0], end % 32 + 1), 0,
                         32 - own_groups * series.grade_bits);
    uint32_t grades = 0;
    EACH (i, LINE_GROUPS) {
        const uint32_t grade =
            only_if(i < own_groups, series.grade_base + (window >> i * series.grade_bits &
                                                         ~(UINT32_MAX << series.grade_bits)));
        require_here(grade <= highest);
        grades |= min_u32(grade, highest) << 8 * i;
    }
    return grades;
}

/* Returns the grades. A line of several groups is left in `work`, and another in `line`. */
TEAM_FN uint32_t W(read_low_bits)(CELL *line) {
    const open_series &open = decoder()->series;
    const uint32_t own_groups =
        min_u32(minus_or_zero(group_count(open.count), TEAM_RANK * LINE / LCZ_GROUP), LINE_GROUPS);
    const uint32_t grades = W(read_grades)(open, own_groups);
    uint32_t bits = 0, pieces = 0;
    EACH (i, LINE_GROUPS) {
        const uint32_t grade = grades >> 8 * i & 255,
                       own = open.header.unary_words ? rice_low_bits(grade) : grade;
        bits |= own << 8 * i;
        pieces += piece_counts(own);
    }
    /* The second lane of a pair counts their group, so that both get its place. */
    lcz_low_layout next = place_pieces<0>(only_if(WIDTH < 8 || TEAM_RANK % 2, pieces), nullptr);
    const bool within = open.low_at + next.end <= decoder()->in.end;
    if (TEAM_RANK == 0)
        decoder()->in.at = open.low_at + next.end;
    const uint8_t *low = payload_at<uint8_t>(open.low_at);
    if (LINE_GROUPS == 1 && within && own_groups)
        W(unpack_group)(low, &next, bits, line);
    STRIDED_FOR (i, 0, only_if(LINE_GROUPS > 1 && within, own_groups), 1) {
        W(unpack_group)(low, &next, bits >> 8 * i & 255, line);
        W(store_cells)<GROUP_CELLS * PER_CELL>(on_chip()->work, own_line() + i * LCZ_GROUP * WIDTH,
                                               line);
    }
    return grades;
}

/* Turns the open series, if it `reads`, or else the list in `work`, from residuals into integers.
 * It writes only the own line, but needs the whole block. */
TEAM_STAGE void W(read_series)(bool reads, WORD bias, uint32_t order, bool zigzag) {
    const open_series &open = decoder()->series;
    if (open.count == 0)
        return;
    const bool works = W(warp_has_any)(open.count), coded = reads && open.header.unary_words;
    CELL cells[LINE_CELLS] = {};
    const uint32_t grades = reads ? W(read_low_bits)(cells) : 0;
    if (coded || !reads || LINE_GROUPS > 1) {
        if (coded && LINE_GROUPS == 1 && works)
            W(store_cells)<LINE>(on_chip()->work, own_line(), cells);
        if (coded)
            open.header.extra_words ? W(add_quotients)<true>(grades)
                                    : W(add_quotients)<false>(grades);
        if ((bias | order | (uint32_t)zigzag) == 0)
            return;
        W(load_cells)<LINE>(on_chip()->work, own_line(), cells);
    }
    W(undo_residuals)(cells, works, bias, order, zigzag);
    if (works)
        W(store_cells)<LINE>(on_chip()->work, own_line(), cells);
}

#endif
