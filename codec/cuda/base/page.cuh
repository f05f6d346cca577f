/* A block turns a page into its differences to a base, or back. The kernel defines
 * LCZ_TEAM_THREADS as 256 and LCZ_TEAM_SWIZZLES, and has a base_memory as its shared memory.
 *
 * For the sort each thread takes a line of 128 bytes, and has a cursor for each key. Summing the
 * cursors by key and then by thread makes the sort stable, and no two threads share one. */
#ifndef LCZ_CODEC_CUDA_BASE_PAGE_CUH
#define LCZ_CODEC_CUDA_BASE_PAGE_CUH

#include "codec/cuda/base/elements.cuh"

enum : uint32_t { BASE_BLOCKS_PER_SM = 2 };

struct base_memory {
    uint8_t page[LCZ_PAGE_BYTES];
    uint32_t cursors[LCZ_BASE_KEYS][TEAM_SIZE];
    uint32_t keys[LCZ_PAGE_BYTES / LCZ_VECTOR_BYTES]; /* a nibble for each element of a vector */
    lcz_hash_state hash;
};

TEAM_FN base_memory *base_chip() {
    return team_shared<base_memory>();
}

TEAM_FN void put_share(const lcz_page_share &share) {
    EACH (i, LCZ_LINE_VECTORS)
        buffer_at<uint4>(base_chip()->page, share.offset(i)) = share.vectors[i];
}

TEAM_FN void get_share(lcz_page_share &share) {
    EACH (i, LCZ_LINE_VECTORS)
        share.vectors[i] = buffer_at<uint4>(base_chip()->page, share.offset(i));
}

/* The two lanes of a word have their keys 16 bits apart, so one shift serves both. */
template <uint32_t BYTES> TEAM_FN uint32_t key_place(uint32_t element) {
    return BYTES == 2 ? element / 2 * 4 + element % 2 * 16 : element * 4;
}

/* Elements from `size` bytes on get the last key, and so stay at the end. */
template <uint32_t BYTES>
TEAM_FN void put_keys(const lcz_page_share &base, uint32_t order, uint32_t size) {
    constexpr uint32_t STEP = BYTES == 8 ? 2 : 1, NIBBLES = BYTES == 2 ? 0x000F000F : 0xF;
    const uint32_t shift = lcz_key_shift(BYTES, order) % 32;
    EACH (i, LCZ_LINE_VECTORS) {
        const uint4 vector = base.vectors[i];
        const uint32_t words[4] = {vector.x, vector.y, vector.z, vector.w};
        uint32_t keys = 0;
        EACH (j, 4 / STEP)
            keys |= (words[j * STEP + STEP - 1] >> shift & NIBBLES) << 4 * j;
        if (size < LCZ_PAGE_BYTES)
            STRIDED_FOR (j, minus_or_zero(size, base.offset(i)) / BYTES, LCZ_VECTOR_BYTES / BYTES,
                         1)
                keys |= 0xFU << key_place<BYTES>(j);
        base_chip()->keys[base.offset(i) / LCZ_VECTOR_BYTES] = keys;
    }
}

/* Replaces each cursor by the sum of those before it. */
TEAM_FN void sum_cursors() {
    constexpr uint32_t VECTORS = LCZ_BASE_KEYS / 4;
    uint4 counts[VECTORS];
    uint32_t sum = 0, total = 0;
    team_sync();
    EACH (i, VECTORS) {
        counts[i] = vector_at(base_chip()->cursors, TEAM_RANK * (uint32_t)sizeof counts, i);
        sum += counts[i].x + counts[i].y + counts[i].z + counts[i].w;
    }
    sum = team_advance(&total, sum);
    EACH (i, VECTORS) {
        const uint4 own = counts[i];
        vector_at(base_chip()->cursors, TEAM_RANK * (uint32_t)sizeof counts, i) =
            make_uint4(sum, sum + own.x, sum + own.x + own.y, sum + own.x + own.y + own.z);
        sum += own.x + own.y + own.z + own.w;
    }
    team_sync();
}

/* Sorts the page on chip by the keys there, or undoes that. It starts and ends with a barrier. */
template <uint32_t BYTES, bool RESTORES> TEAM_FN void sort_page() {
    using element = std::conditional_t<BYTES == 2, uint16_t, typename base_lanes<BYTES>::word>;
    constexpr uint32_t COUNT = LCZ_VECTOR_BYTES / BYTES;
    base_memory *chip = base_chip();
    uint32_t *cursors = &buffer_at<uint32_t>(chip->cursors, TEAM_RANK * 4);
    uint32_t keys[LCZ_LINE_VECTORS] = {};
    uint4 line[LCZ_LINE_VECTORS];
    /* An atomic addition is one instruction, and the next need not wait for it. */
    auto advance = [&](uint32_t vector, uint32_t j) {
        return atomicAdd(cursors + (keys[vector] >> key_place<BYTES>(j) & 0xF) * TEAM_SIZE, BYTES);
    };
    EACH (key, LCZ_BASE_KEYS)
        cursors[key * TEAM_SIZE] = 0;
    team_sync();
    EACH (i, LCZ_LINE_VECTORS / 4) {
        const uint4 four = ((const uint4 *)chip->keys)[TEAM_RANK * (LCZ_LINE_VECTORS / 4) + i];
        memcpy(keys + 4 * i, &four, sizeof four);
    }
    EACH (i, LCZ_LINE_VECTORS) {
        if (!RESTORES)
            line[i] = vector_at(chip->page, TEAM_RANK * LCZ_LINE_BYTES, i);
        EACH (j, COUNT)
            advance(i, j);
    }
    sum_cursors();
    EACH (i, LCZ_LINE_VECTORS) {
        element elements[COUNT];
        if (!RESTORES)
            memcpy(elements, &line[i], sizeof elements);
        EACH (j, COUNT) {
            element &sorted = buffer_at<element>(chip->page, advance(i, j));
            RESTORES ? elements[j] = sorted : sorted = elements[j];
        }
        if (RESTORES)
            memcpy(&line[i], elements, sizeof elements);
    }
    team_sync();
    if constexpr (RESTORES) {
        EACH (i, LCZ_LINE_VECTORS)
            vector_at(chip->page, TEAM_RANK * LCZ_LINE_BYTES, i) = line[i];
        team_sync();
    }
}

/* One page of a chunk. `from` is `to` when it is restored. */
struct base_page {
    const uint8_t *from, *base;
    uint8_t *to;
    uint32_t left; /* from its start to the chunk's end */
    lcz_base_form form;
};

TEAM_STAGE void hash_any_page(const uint8_t *page, uint32_t left) {
    lcz_hash_share(&base_chip()->hash, lcz_load_share(page, left), left);
}

/* From the page on chip, at any alignment. */
TEAM_STAGE void store_any_page(uint8_t *to, uint32_t size) {
    team_sync();
    lcz_fill(in_global(to), size, [](uint32_t offset) {
        const uint32_t first = offset & ~(LCZ_VECTOR_BYTES - 1);
        return lcz_vector_window(
            buffer_at<uint4>(base_chip()->page, first),
            buffer_at<uint4>(base_chip()->page, (first + LCZ_VECTOR_BYTES) % LCZ_PAGE_BYTES),
            offset - first);
    });
    team_sync();
}

/* It also leaves the sums for the hash of the page's original bytes. */
template <uint32_t BYTES, bool RESTORES> TEAM_STAGE void convert_elements(base_page page) {
    using lanes = base_lanes<BYTES>;
    const lcz_base_form form = page.form;
    const uint32_t size = min_u32(page.left, LCZ_PAGE_BYTES), head = min_u32(form.head, size);
    const uint32_t body = (size - head) / BYTES * BYTES;
    const bool is_whole = body == LCZ_PAGE_BYTES && lcz_misalignment(page.to) == 0;
    if (TEAM_RANK < size - body) {
        const uint32_t at = TEAM_RANK + only_if(TEAM_RANK >= head, body);
        page.to[at] =
            (uint8_t)(RESTORES ? page.from[at] + page.base[at] : page.from[at] - page.base[at]);
    }
    if (!RESTORES && !is_whole)
        hash_any_page(page.from, page.left);
    lcz_page_share share = lcz_load_share(page.from + head, body);
    lcz_page_share base = lcz_load_share(page.base + head, body);
    lanes::turn(base, form);
    if (!RESTORES && is_whole)
        lcz_hash_share<true>(&base_chip()->hash, share, page.left);
    if (!RESTORES)
        lanes::subtract_base(share, base, form);
    if constexpr (BYTES > 1) {
        if (form.order != LCZ_UNSORTED) {
            put_keys<BYTES>(base, form.order, body);
            put_share(share);
            sort_page<BYTES, RESTORES>();
            get_share(share);
            /* The registers cannot hold it through the sort, but the cache does. */
            if (RESTORES)
                lanes::turn(base = lcz_load_share(page.base + head, body), form);
        }
    }
    if (RESTORES)
        lanes::add_base(share, base, form);
    if (is_whole) {
        EACH (i, LCZ_LINE_VECTORS)
            lcz_store_once(in_global(page.to) + share.offset(i), share.vectors[i]);
        if (RESTORES)
            lcz_hash_share<true>(&base_chip()->hash, share, page.left);
        return;
    }
    put_share(share);
    store_any_page(page.to + head, body);
    if (RESTORES)
        hash_any_page(page.to, page.left);
}

/* Converts a whole chunk. Only the first warp gets the hash of its original bytes. */
template <bool RESTORES> TEAM_FN uint64_t convert_chunk(base_page chunk) {
    uint64_t hash = 0;
    STRIDED_FOR (at, 0, chunk.left, LCZ_PAGE_BYTES) {
        const base_page page = {chunk.from + at, chunk.base + at, chunk.to + at, chunk.left - at,
                                chunk.form};
        team_sync();
        page.form.width == 1   ? convert_elements<1, RESTORES>(page)
        : page.form.width == 2 ? convert_elements<2, RESTORES>(page)
        : page.form.width == 4 ? convert_elements<4, RESTORES>(page)
                               : convert_elements<8, RESTORES>(page);
        team_sync();
        if (team_warp() == 0)
            hash = lcz_hash_chain(&base_chip()->hash, chunk.from, at, chunk.left);
    }
    return hash;
}

#endif
