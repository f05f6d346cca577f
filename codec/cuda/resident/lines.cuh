/* The shared memory in which a block holds a page. Each thread owns a line of it: 128 bytes.
 *
 * The stages in this folder pass a list of elements through `work`. One that keeps to each thread's
 * own line needs no barrier, and any other starts and ends with one. */
#ifndef LCZ_CODEC_CUDA_RESIDENT_LINES_CUH
#define LCZ_CODEC_CUDA_RESIDENT_LINES_CUH

#include "codec/cuda/primitives/block_hash.cuh"
#include "codec/cuda/primitives/column_sums.cuh"
#include "codec/pages/choices.h"
#include "codec/pages/cursor.h"

#define LINE ((uint32_t)LCZ_LINE_BYTES / WIDTH) /* elements */
#define LINE_CELLS (LINE / PER_CELL)
#define LINE_GROUPS PER_CELL /* a line of the widest elements is half of one */
#define GROUP_CELLS (LINE_CELLS / LINE_GROUPS)

static_assert(TEAM_SIZE * LCZ_LINE_BYTES == LCZ_PAGE_BYTES, "each thread has a line");

struct page_memory {
    uint8_t work[LCZ_PAGE_BYTES + LCZ_LINE_BYTES];
    union {
        uint32_t codes[MAIN_CODE_WORDS];
        struct {
            /* What one stage needs at a time. */
            union {
                uint32_t words[SIDE_CODE_WORDS];
                uint4 bands[TEAM_SIZE][2];
                lcz_kept_group kept[LCZ_PAGE_GROUPS];
                uint16_t ranks[LCZ_RANKED_TABLE];
            };
            uint32_t mask[LCZ_PAGE_GROUPS];
        };
    };
    lcz_hash_state hash;
};

/* It starts each kernel's own state. */
TEAM_FN page_memory *on_chip() {
    return team_shared<page_memory>();
}

TEAM_FN uint32_t own_line() {
    return TEAM_RANK * LCZ_LINE_BYTES;
}

TEAM_FN uint4 &own_vector(uint32_t index) {
    return vector_at(on_chip()->work, own_line(), index);
}

/* A line that waits in its thread's local memory, while another list has the buffer. */
struct parked_line {
    uint4 vectors[LCZ_LINE_VECTORS];
};

TEAM_STAGE void park(parked_line *line) {
    EACH (i, LCZ_LINE_VECTORS)
        line->vectors[i] = own_vector(i);
}

TEAM_STAGE void unpark(const parked_line *line) {
    EACH (i, LCZ_LINE_VECTORS)
        own_vector(i) = line->vectors[i];
}

/* `work` starts a period of the swizzle, so the lines of each 1 KiB are numbered from 0. */
TEAM_FN uint4 &share_vector(uint32_t index) {
    return *(uint4 *)BUFFER_POINTER(
        ((BUFFER_PLACE(on_chip()->work) + lcz_page_share::offset(0)) ^ index * LCZ_VECTOR_BYTES) +
        index * LCZ_LINE_BYTES);
}

TEAM_FN void store_share(const lcz_page_share &share) {
    EACH (i, LCZ_LINE_VECTORS)
        share_vector(i) = share.vectors[i];
}

TEAM_STAGE void load_any_page(const uint8_t *page, uint32_t size) {
    store_share(lcz_load_share(page, size));
}

/* Starts to bring this thread's share of a page into `work`, past the registers where a GPU can. */
TEAM_FN void request_share(const uint8_t *page, uint32_t size) {
#if __CUDA_ARCH__ >= 800
    if (size >= LCZ_PAGE_BYTES && lcz_misalignment(page) == 0) {
        EACH (i, LCZ_LINE_VECTORS)
            asm volatile(
                "cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(BUFFER_PLACE(&share_vector(i))),
                "l"(__cvta_generic_to_global(page + lcz_page_share::offset(0) + i * LCZ_LINE_BYTES))
                : "memory");
        return;
    }
#endif
    load_any_page(page, size);
}

TEAM_FN void await_share() {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_all;" ::: "memory");
#endif
}

/* The 16 bytes at any offset. */
TEAM_FN uint4 work_vector(uint32_t offset) {
    const uint32_t skip = offset % LCZ_VECTOR_BYTES;
    const uint4 low = buffer_at<uint4>(on_chip()->work, offset - skip);
    return skip
               ? lcz_vector_window(
                     low, buffer_at<uint4>(on_chip()->work, offset - skip + LCZ_VECTOR_BYTES), skip)
               : low;
}

/* Keeps a compiler from turning a rare branch into instructions that every thread issues. */
TEAM_FN void stay_a_branch() {
#ifdef __CUDA_ARCH__
    __nanosleep(0);
#endif
}

/* Ones in the lowest `count` bits, which may be any number. */
TEAM_FN uint32_t low_ones(int32_t count) {
    return __funnelshift_lc(UINT32_MAX, 0, (uint32_t)max(count, 0));
}

#define LCZ_TEMPLATE "codec/cuda/resident/lines.cuh"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

TEAM_FN WORD &W(work_at)(uint32_t index) {
    return buffer_at<WORD>(on_chip()->work, index * WIDTH);
}

/* How many of `count` elements lie in this thread's line or after it. It may be negative. */
TEAM_FN int32_t W(left_from_line)(uint32_t count) {
    return (int32_t)(count - TEAM_RANK * LINE);
}

/* A warp that has none of a short list's elements spends no time on it. */
TEAM_FN bool W(warp_has_any)(uint32_t count) {
    return lcz_warp_index() * LCZ_LANES * LINE < count;
}

/* Calls `change(cells, index)` on each vector of the own line that has any of `count` elements. */
template <typename Change> TEAM_FN void W(change_vectors)(uint32_t count, Change change) {
    const int32_t left = min(W(left_from_line)(count), (int32_t)LINE);
    [[maybe_unused]] constexpr uint32_t TOGETHER = WIDTH < 4 ? 1 : 2;
#pragma unroll TOGETHER
    for (uint32_t i = 0; (int32_t)(i * RUN) < left; i++) {
        CELL cells[VECTOR_CELLS];
        uint4 &vector = own_vector(i);
        W(vector_cells)(vector, cells);
        change(cells, i);
        vector = W(cells_vector)(cells);
    }
}

/* Replaces each element of those vectors by `map(element)`. */
template <typename Map> TEAM_FN void W(map_vectors)(uint32_t count, Map map) {
    auto map_each = [&](CELL *cells, uint32_t) {
        CELL given[VECTOR_CELLS];
        EACH (i, VECTOR_CELLS)
            given[i] = cells[i];
        EACH (i, RUN)
            W(set_element)(cells, i, map(W(element_of)(given, i)));
    };
    W(change_vectors)(count, map_each);
}

/* The own line's bits that are `wanted`, among the first `count`. Returns how many they are. */
TEAM_FN uint32_t W(load_line_bits)(const uint32_t *bitmap, bool wanted, uint32_t count,
                                   uint32_t *bits) {
    uint32_t ones = 0;
    EACH (i, LINE_GROUPS) {
        const uint32_t word = WIDTH == 8 ? ((const uint16_t *)bitmap)[TEAM_RANK]
                                         : bitmap[TEAM_RANK * LINE_GROUPS + i];
        bits[i] = (wanted ? word : ~word) &
                  low_ones(min(W(left_from_line)(count), (int32_t)LINE) - (int32_t)(i * LCZ_GROUP));
        ones += count_bits(bits[i]);
    }
    return ones;
}

/* Stores those among the first `count`, and returns how many the block has set. */
TEAM_FN uint32_t W(store_line_bits)(uint32_t *bitmap, uint32_t count, const uint32_t *bits) {
    uint32_t ones = 0;
    EACH (i, LINE_GROUPS) {
        const uint32_t word = bits[i] & low_ones(min(W(left_from_line)(count), (int32_t)LINE) -
                                                 (int32_t)(i * LCZ_GROUP));
        if (WIDTH == 8)
            ((uint16_t *)bitmap)[TEAM_RANK] = (uint16_t)word;
        else
            bitmap[TEAM_RANK * LINE_GROUPS + i] = word;
        ones += count_bits(word);
    }
    team_sums(&ones, 1);
    return ones;
}

#if WIDTH < 8
/* Either direction of a ranked map, by the table on chip. Returns the or of the line's results. */
TEAM_STAGE uint32_t W(replace_top_bits)(uint32_t count, uint32_t shift) {
    const CELL low = W(cell_of)((WORD) ~(UINT32_MAX << shift));
    uint32_t all = 0;
    auto replace = [&](CELL *cells, uint32_t index) {
        CELL tops[VECTOR_CELLS];
        EACH (i, RUN)
            W(set_element)(tops, i, on_chip()->ranks[W(element_of)(cells, i) >> shift]);
        EACH (i, VECTOR_CELLS)
            cells[i] = tops[i] << (WIDTH == 4 ? 16 : 0) | (cells[i] & low);
        const int32_t left = W(left_from_line)(count) - (int32_t)(index * RUN);
        EACH (i, VECTOR_CELLS)
            all |= left >= (int32_t)RUN
                       ? cells[i]
                       : cells[i] & low_ones(BITS * (left - (int32_t)(i * PER_CELL)));
    };
    W(change_vectors)(count, replace);
    return all;
}
#endif

#endif
