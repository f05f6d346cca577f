/* The rANS coder on the GPU: a warp codes a tile, a lane to a state. */
#ifndef LCZ_CODEC_CUDA_STAGES_RANS_CUH
#define LCZ_CODEC_CUDA_STAGES_RANS_CUH

#include "codec/cuda/stages/team.cuh"

#include "codec/pipeline/frequencies.h"
#include "codec/pipeline/levels.h"

enum : uint32_t {
    /* Groups whose symbols or tables are looked up ahead of the chain of states. */
    RANS_BATCH = 4,
    /* A decoding warp keeps its next words in a ring of two parts, each enough for a batch. */
    RING_PART_WORDS = RANS_BATCH * LCZ_GROUP,
};

/* Pushing a symbol is state + state / frequency * (slots - frequency) + start. States are below
 * 2^31, so the high half of a product with a rounded-up reciprocal is that quotient exactly.
 * Frequency 1 has no such reciprocal: 2^32 - 1 gives state - 1, and the start makes up for it. */
struct alignas(16) encoder_entry {
    uint32_t limit; /* from here on a state gives up a word first */
    uint32_t reciprocal;
    uint32_t start;
    uint32_t others_and_shift; /* slots - frequency above bit 16 */
};

TEAM_FN void rans_prepare_encoder(lcz_team *team, uint32_t alphabet, uint32_t precision) {
    const lcz_symbol_tables *symbols = &team->side.symbols;
    TEAM_FOR (i, LCZ_MAX_TABLES * alphabet) {
        const uint32_t table = i % LCZ_MAX_TABLES;
        const uint32_t symbol = i / LCZ_MAX_TABLES;
        const uint32_t frequency = symbols->frequencies[table][symbol];
        const uint32_t others = (1U << precision) - frequency;
        const uint32_t shift = frequency > 1 ? bit_length32(frequency - 1) - 1 : 0;
        /* Long division of 2^(shift + 32) - 1, 16 bits at a time. */
        const uint32_t divisor = max_u32(frequency, 1);
        const uint32_t upper = (0x10000U << shift) - 1;
        const uint32_t quotient = upper / divisor << 16 | (upper % divisor << 16 | 0xFFFF) / divisor;
        ((encoder_entry *)team->spare)[256 * table + symbol] = {
            frequency << (31 - precision), quotient + (frequency > 1),
            symbols->starts[table][symbol] + (frequency > 1 ? 0 : others), others << 16 | shift};
    }
    team_sync();
}

TEAM_FN uint8_t *lane_symbol(const lcz_tile &tile, uint32_t group) {
    return element_at(tile.elements, group * (LCZ_GROUP * tile.width) + lcz_lane());
}

/* The tables of a batch of groups, a byte each. */
TEAM_FN uint32_t batch_tables(const lcz_tile &tile, uint32_t first) {
    return plain_min(load_u32(tile.levels + first), packed_repeat(tile.tables - 1, 8), 8);
}

TEAM_FN encoder_entry find_entry(const lcz_team *team, const lcz_tile &tile, uint32_t group,
                                 uint32_t table) {
    return ((const encoder_entry *)team->spare)[256 * table + *lane_symbol(tile, group)];
}

/* `at` counts back from `end`, in words. */
TEAM_FN uint32_t push_symbol(uint32_t state, const encoder_entry &entry, uint16_t *end, int32_t *at) {
    const bool full = state >= entry.limit;
    const uint32_t lanes = lcz_lanes_ballot(full);
    *at -= (int32_t)count_bits(lanes);
    if (full) {
        end[*at + (int32_t)count_bits(lanes & lcz_lanes_below())] = (uint16_t)state;
        state >>= 16;
    }
    const uint32_t quotient =
        __funnelshift_r(__umulhi(state, entry.reciprocal), 0, entry.others_and_shift);
    return state + entry.start + quotient * (entry.others_and_shift >> 16);
}

/* Writes the tile so that it ends at `end`, and returns its size. Seeds past `seed_bytes` are 0. */
TEAM_FN uint32_t rans_encode_tile(lcz_team *team, const lcz_tile *given, const uint8_t *seeds,
                                  uint32_t seed_bytes, uint8_t *end) {
    const lcz_tile tile = *given;
    uint16_t *words = (uint16_t *)end;
    uint32_t state = LCZ_RANS_SEED_MARK;
    if (2 * lcz_lane() < seed_bytes)
        state |= ((const uint16_t *)seeds)[lcz_lane()];
    int32_t at = 0;
    uint32_t group = tile.end;
    ROLLED for (; group % RANS_BATCH; group--) {
        const uint32_t table = level_table(tile.levels[group - 1], tile.tables);
        state = push_symbol(state, find_entry(team, tile, group - 1, table), words, &at);
    }
    encoder_entry next[RANS_BATCH] = {};
    auto look_ahead = [&] {
        const uint32_t first = max_u32(group, tile.first + RANS_BATCH) - RANS_BATCH;
        const uint32_t tables = batch_tables(tile, first);
        EACH (i, RANS_BATCH)
            next[i] = find_entry(team, tile, first + i, tables >> 8 * i & 255);
    };
    if (group > tile.first)
        look_ahead();
    ROLLED while (group > tile.first) {
        encoder_entry entries[RANS_BATCH];
        EACH (i, RANS_BATCH)
            entries[i] = next[i];
        group -= RANS_BATCH;
        look_ahead();
        EACH (i, RANS_BATCH)
            state = push_symbol(state, entries[RANS_BATCH - 1 - i], words, &at);
    }
    words += at - 2 * LCZ_GROUP;
    words[lcz_lane()] = (uint16_t)state;
    words[LCZ_GROUP + lcz_lane()] = (uint16_t)(state >> 16);
    return (uint32_t)(end - (uint8_t *)words);
}

/* Places count words from the aligned address below a tile's first word. */
struct word_ring {
    uint16_t *words;
    const uint2 *source;
    uint32_t end, filled;
    uint2 next;

    __device__ void fetch() {
        const uint32_t quad = filled / 4 + lcz_lane();
        next = 4 * quad < end ? source[quad] : make_uint2(0, 0);
    }
    /* Makes sure of a batch's words from `at` on. */
    __device__ void cover(uint32_t at) {
        if (at + RING_PART_WORDS <= filled)
            return;
        lcz_lanes_sync();
        ((uint2 *)(words + filled % (2 * RING_PART_WORDS)))[lcz_lane()] = next;
        lcz_lanes_sync();
        filled += RING_PART_WORDS;
        fetch();
    }
};

TEAM_FN uint32_t pop_symbol(uint32_t state, const uint32_t *entries, uint32_t precision,
                            const uint16_t *ring, uint32_t *at, uint32_t *symbol) {
    *symbol = entries[state & ((1U << precision) - 1)];
    state = rans_pop(state, *symbol, precision);
    const bool hungry = state < LCZ_RANS_LOW;
    const uint32_t lanes = lcz_lanes_ballot(hungry);
    const uint32_t word = ring[(*at + count_bits(lanes & lcz_lanes_below())) % (2 * RING_PART_WORDS)];
    *at += count_bits(lanes);
    return hungry ? __byte_perm(word, state, 0x5410) : state;
}

/* Returns whether the tile ends where its words do, with this lane's state back at a seed. */
TEAM_FN bool rans_decode_tile(lcz_team *team, const lcz_tile *given, const uint8_t *bytes,
                              uint32_t size, uint8_t *seeds) {
    const lcz_tile tile = *given;
    const uint16_t *halves = (const uint16_t *)bytes;
    uint32_t state = (uint32_t)halves[LCZ_GROUP + lcz_lane()] << 16 | halves[lcz_lane()];
    const bool in_range = state >> 31 == 0;
    uint32_t at = (uint32_t)((uintptr_t)bytes % 8) / 2;
    word_ring ring = {(uint16_t *)&team->side + lcz_warp_index() * 2 * RING_PART_WORDS,
                      (const uint2 *)(halves + 2 * LCZ_GROUP - at), at + size / 2 - 2 * LCZ_GROUP, 0,
                      make_uint2(0, 0)};
    ring.fetch();
    ring.cover(0);
    const uint32_t *entries = (const uint32_t *)team->spare;
    uint32_t group = tile.first;
    uint32_t tables = batch_tables(tile, group);
    ROLLED for (; group + RANS_BATCH <= tile.end; group += RANS_BATCH) {
        const uint32_t own = tables;
        uint32_t symbols[RANS_BATCH];
        ring.cover(at);
        tables = batch_tables(tile, min_u32(group + RANS_BATCH, (tile.end - 1) & ~(RANS_BATCH - 1)));
        EACH (i, RANS_BATCH)
            state = pop_symbol(state, entries + ((own >> 8 * i & 255) << tile.precision),
                               tile.precision, ring.words, &at, &symbols[i]);
        EACH (i, RANS_BATCH)
            *lane_symbol(tile, group + i) = (uint8_t)symbols[i];
    }
    ring.cover(at);
    ROLLED for (; group < tile.end; group++, tables >>= 8) {
        uint32_t symbol;
        state = pop_symbol(state, entries + ((tables & 255) << tile.precision), tile.precision,
                           ring.words, &at, &symbol);
        *lane_symbol(tile, group) = (uint8_t)symbol;
    }
    ((uint16_t *)seeds)[lcz_lane()] = (uint16_t)state;
    return in_range && at == ring.end && state >> 16 == LCZ_RANS_SEED_MARK >> 16;
}

#endif
