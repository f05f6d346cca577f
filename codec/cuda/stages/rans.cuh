/* The rANS coder on the GPU: a warp codes a tile, a lane to a state. */
#ifndef LCZ_CODEC_CUDA_STAGES_RANS_CUH
#define LCZ_CODEC_CUDA_STAGES_RANS_CUH

#include "codec/cuda/stages/team.cuh"

#include "codec/pipeline/frequencies.h"
#include "codec/pipeline/levels.h"

enum : uint32_t {
    /* Groups whose symbols or tables are looked up ahead of the chain of states. */
    RANS_BATCH = 8,
    /* Enough for a batch, at one word a symbol. */
    WINDOW_HALF_BYTES = 2 * RANS_BATCH * LCZ_GROUP,
};

static_assert(LCZ_DECODE_THREADS / LCZ_LANES * 2 * WINDOW_HALF_BYTES <= sizeof(lcz_team::side),
              "each decoding warp needs a window");

/* Pushing a symbol is state + state / frequency * (slots - frequency) + start. States are below
 * 2^31, so the high half of a product with a rounded-up reciprocal is that quotient exactly.
 * Frequency 1 has no such reciprocal: 2^32 - 1 gives state - 1, and the start makes up for it. */
struct alignas(16) encoder_entry {
    uint32_t limit; /* from here on a state gives up a word first */
    uint32_t reciprocal;
    uint32_t start;
    uint32_t others_and_shift; /* slots - frequency above bit 16 */
};

TEAM_FN void rans_prepare_encoder(lcz_team *team, uint32_t tables, uint32_t alphabet,
                                  uint32_t precision) {
    const lcz_symbol_tables *symbols = &team->side.symbols;
    TEAM_FOR (i, tables * alphabet) {
        const uint32_t table = i % tables;
        const uint32_t symbol = i / tables;
        const uint32_t frequency = symbols->frequencies[table][symbol];
        const uint32_t others = (1U << precision) - frequency;
        const uint32_t shift = frequency > 1 ? bit_length32(frequency - 1) - 1 : 0;
        /* Long division of 2^(shift + 32) - 1, 16 bits at a time. */
        const uint32_t divisor = max_u32(frequency, 1);
        const uint32_t upper = (0x10000U << shift) - 1;
        const uint32_t quotient =
            upper / divisor << 16 | (upper % divisor << 16 | 0xFFFF) / divisor;
        ((encoder_entry *)team->spare)[256 * table + symbol] = {
            frequency << (31 - precision), quotient + (frequency > 1),
            symbols->starts[table][symbol] + (frequency > 1 ? 0 : others), others << 16 | shift};
    }
    team_sync();
}

/* Finds this lane's symbols in a batch. A batch starts at a multiple of its own size, so its
 * offset and those within it share no bit, and each can be swizzled by itself. */
struct batch_symbols {
    uint8_t *elements;
    uint32_t group_bytes;
    uint32_t offsets[RANS_BATCH];

    __device__ batch_symbols(uint8_t *buffer, uint32_t width)
        : elements(buffer), group_bytes(LCZ_GROUP * width) {
        EACH (i, RANS_BATCH)
            offsets[i] = lcz_swizzle(i * group_bytes + lcz_lane());
    }
    __device__ uint8_t &at(uint32_t first, uint32_t i) const {
        return elements[lcz_swizzle(first * group_bytes) ^ offsets[i]];
    }
    __device__ uint8_t &single(uint32_t group) const {
        return *element_at(elements, group * group_bytes + lcz_lane());
    }
};

/* Each lane gets the table of one of the 32 groups from `first` on. */
TEAM_FN near_address lane_table(const lcz_team *team, const lcz_tile &tile, uint32_t first,
                                uint32_t table_bytes) {
    const uint32_t level = tile.levels[min_u32(first + lcz_lane(), tile.end - 1)];
    return address_of(team->spare) + level_table(level, tile.tables) * table_bytes;
}

TEAM_FN encoder_entry find_entry(near_address tables, uint32_t group, uint32_t symbol) {
    return *near_pointer<encoder_entry>(lcz_lanes_shuffle(tables, group) + 16 * symbol);
}

/* `at` counts back from `end`, in words. */
TEAM_FN uint32_t push_symbol(uint32_t state, const encoder_entry &entry, uint16_t *end,
                             int32_t *at) {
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

TEAM_FN uint32_t push_tile(const lcz_team *team, const lcz_tile &tile, const batch_symbols &symbols,
                           uint32_t state, uint16_t *words, int32_t *at) {
    ROLLED for (uint32_t group = tile.end; group > tile.first;) {
        const uint32_t first = (group - 1) / LCZ_LANES * LCZ_LANES;
        const near_address tables = lane_table(team, tile, first, 256 * sizeof(encoder_entry));
        ROLLED while (group % RANS_BATCH) {
            group--;
            state = push_symbol(state, find_entry(tables, group, symbols.single(group)), words, at);
        }
        ROLLED while (group > first) {
            encoder_entry entries[RANS_BATCH];
            group -= RANS_BATCH;
            EACH (i, RANS_BATCH)
                entries[i] = find_entry(tables, group + i, symbols.at(group, i));
            EACH (i, RANS_BATCH)
                state = push_symbol(state, entries[RANS_BATCH - 1 - i], words, at);
        }
    }
    return state;
}

/* Writes the tile so that it ends at `end`, and returns its size. Seeds past `seed_bytes` are 0. */
TEAM_FN uint32_t rans_encode_tile(lcz_team *team, const lcz_tile *tile, const uint8_t *seeds,
                                  uint32_t seed_bytes, uint8_t *end) {
    uint16_t *words = (uint16_t *)end;
    uint32_t state = LCZ_RANS_SEED_MARK;
    if (2 * lcz_lane() < seed_bytes)
        state |= ((const uint16_t *)seeds)[lcz_lane()];
    int32_t at = 0;
    in_own_space(tile->elements, [&](uint8_t *elements) {
        state = push_tile(team, *tile, batch_symbols(elements, tile->width), state, words, &at);
    });
    words += at - 2 * LCZ_GROUP;
    words[lcz_lane()] = (uint16_t)state;
    words[LCZ_GROUP + lcz_lane()] = (uint16_t)(state >> 16);
    return (uint32_t)(end - (uint8_t *)words);
}

/* A thread fills 16 slots: it finds the first one's symbol by bisection, and walks on from there.
 */
TEAM_FN void rans_prepare_decoder(lcz_team *team, uint32_t tables, uint32_t alphabet,
                                  uint32_t precision) {
    constexpr uint32_t SLOTS = 16;
    TEAM_FOR (index, (tables << precision) / SLOTS) {
        const uint16_t *starts = team->side.symbols.starts[index * SLOTS >> precision];
        const uint16_t *frequencies = team->side.symbols.frequencies[index * SLOTS >> precision];
        const uint32_t first = index * SLOTS & ((1U << precision) - 1);
        uint32_t symbol = 0;
        ROLLED for (uint32_t left = alphabet; left > 1; left -= left / 2) symbol +=
            starts[symbol + left / 2] <= first ? left / 2 : 0;
        uint32_t frequency = frequencies[symbol];
        uint32_t place = first - starts[symbol];
        ROLLED for (uint32_t quad = 0; quad < SLOTS / 4; quad++) {
            uint32_t entries[4];
            EACH (i, 4) {
                ROLLED for (; place == frequency; place = 0) frequency = frequencies[++symbol];
                entries[i] = decoder_entry(symbol, place++, frequency);
            }
            ((uint4 *)team->spare)[index * (SLOTS / 4) + quad] =
                make_uint4(entries[0], entries[1], entries[2], entries[3]);
        }
    }
    team_sync();
}

/* A decoding warp's next words: two halves in shared memory, and a third on its way. Each lane
 * moves 16 bytes of each. */
struct word_window {
    near_address start, at;
    const uint4 *source;
    int32_t left; /* bytes of the tile from `source` on */
    uint4 upper, next;

    __device__ uint4 fetch() {
        const bool within = (int32_t)(16 * lcz_lane()) < left;
        const uint4 vector = within ? source[lcz_lane()] : make_uint4(0, 0, 0, 0);
        source += LCZ_LANES;
        left -= (int32_t)WINDOW_HALF_BYTES;
        return vector;
    }
    /* Makes sure of a batch's words. */
    __device__ void cover() {
        if (at < start + WINDOW_HALF_BYTES)
            return;
        lcz_lanes_sync();
        near_pointer<uint4>(start)[lcz_lane()] = upper;
        near_pointer<uint4>(start)[LCZ_LANES + lcz_lane()] = upper = next;
        lcz_lanes_sync();
        at -= WINDOW_HALF_BYTES;
        next = fetch();
    }
    __device__ bool at_end() const {
        return (int32_t)(at - start) == left + 3 * (int32_t)WINDOW_HALF_BYTES;
    }
};

TEAM_FN uint32_t pop_symbol(uint32_t state, near_address table, uint32_t precision,
                            near_address *at, uint8_t *symbol) {
    const uint32_t entry = *near_pointer<uint32_t>(table + 4 * (state & ((1U << precision) - 1)));
    state = rans_pop(state, entry, precision);
    const bool hungry = state < LCZ_RANS_LOW;
    const uint32_t lanes = lcz_lanes_ballot(hungry);
    const uint32_t word = *near_pointer<uint16_t>(*at + 2 * count_bits(lanes & lcz_lanes_below()));
    *at += 2 * count_bits(lanes);
    *symbol = (uint8_t)entry;
    return __byte_perm(state, word, hungry ? 0x1054 : 0x3210);
}

TEAM_FN uint32_t pop_tile(const lcz_team *team, const lcz_tile &tile, const batch_symbols &symbols,
                          uint32_t state, word_window *window) {
    ROLLED for (uint32_t group = tile.first; group < tile.end;) {
        const uint32_t end = min_u32(group + LCZ_LANES, tile.end);
        const near_address tables = lane_table(team, tile, group, 4U << tile.precision);
        ROLLED for (; group + RANS_BATCH <= end; group += RANS_BATCH) {
            near_address own[RANS_BATCH];
            EACH (i, RANS_BATCH)
                own[i] = lcz_lanes_shuffle(tables, group + i);
            window->cover();
            EACH (i, RANS_BATCH)
                state =
                    pop_symbol(state, own[i], tile.precision, &window->at, &symbols.at(group, i));
        }
        ROLLED for (; group < end; group++) {
            window->cover();
            state = pop_symbol(state, lcz_lanes_shuffle(tables, group), tile.precision, &window->at,
                               &symbols.single(group));
        }
    }
    return state;
}

/* Returns whether the tile ends where its words do, with this lane's state back at a seed. */
TEAM_FN bool rans_decode_tile(lcz_team *team, const lcz_tile *tile, const uint8_t *bytes,
                              uint32_t size, uint8_t *seeds) {
    const uint16_t *halves = (const uint16_t *)bytes;
    uint32_t state = (uint32_t)halves[LCZ_GROUP + lcz_lane()] << 16 | halves[lcz_lane()];
    const uint32_t skip = lcz_misalignment(bytes);
    const near_address start = address_of(&team->side) + lcz_warp_index() * 2 * WINDOW_HALF_BYTES;
    word_window window = {start,
                          start + WINDOW_HALF_BYTES + skip,
                          (const uint4 *)(bytes + 4 * LCZ_GROUP - skip),
                          (int32_t)(size + skip - 4 * LCZ_GROUP),
                          {},
                          {}};
    window.upper = window.fetch();
    window.next = window.fetch();
    window.cover();
    const bool in_range = state >> 31 == 0;
    in_own_space(tile->elements, [&](uint8_t *elements) {
        state = pop_tile(team, *tile, batch_symbols(elements, tile->width), state, &window);
    });
    ((uint16_t *)seeds)[lcz_lane()] = (uint16_t)state;
    return in_range && window.at_end() && state >> 16 == LCZ_RANS_SEED_MARK >> 16;
}

#endif
