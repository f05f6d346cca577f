/* The rANS encoder on the GPU: a warp codes a tile, a lane to a state. */
#ifndef LCZ_CODEC_CUDA_STAGES_RANS_ENCODE_CUH
#define LCZ_CODEC_CUDA_STAGES_RANS_ENCODE_CUH

#include "codec/cuda/stages/slices.cuh"
#include "codec/pipeline/frequencies.h"

enum : uint32_t {
    /* Groups whose symbols a warp loads at once, and that it pushes together. */
    PUSH_BATCH = 16,
    PUSH_STEPS = 4,
    /* Eight lanes load 16 bytes each at a time. With a copy for each they never share a bank. */
    ENTRY_COPIES = 8,
    /* With several tables the symbols are few, and carry their table's number above them. */
    TABLE_SYMBOLS = 256 / LCZ_MAX_TABLES,
};

static_assert(ADAPTIVE_LAST_PLAIN + 8 < TABLE_SYMBOLS, "a table's symbols must leave two bits");

/* Counts a group's symbols, and leaves them with their table's number at `place` of `staged`. */
TEAM_FN void stage_symbols(const warp_planes &staged, uint32_t place, uint32_t table,
                           const group_escapes &escapes, uint32_t *symbols) {
    lcz_slices *own = team_slices();
    uint4 *halves[2] = {staged.at(place), staged.at(place + LCZ_VECTOR_BYTES)};
    EACH (i, PLANE_WORDS)
        symbols[i] |= packed_repeat(table * TABLE_SYMBOLS, 8);
    store_plane(halves[0], halves[1], symbols);
    if (escapes.places) {
        keep_order();
        ROLLED for (uint32_t left = escapes.places; left; left &= left - 1)
            lcz_work_at<uint8_t>(staged.lines, place - staged.first + lowest_bit(left)) =
                (uint8_t)(table * TABLE_SYMBOLS + own->job.series.last_plain +
                          escapes.size(lowest_bit(left)));
        keep_order();
        load_plane(halves[0], halves[1], symbols);
    }
    if (own->job.series.counted)
        return;
    const near_address counts =
        address_of(own->team.side.symbols.counts[table]) - 4 * table * TABLE_SYMBOLS;
    EACH (i, LCZ_GROUP)
        atomicAdd(near_pointer<uint32_t>(near_entry(counts, symbols[i / 4], i % 4, 4)), 1U);
}

/* Pushing a symbol is state + state / frequency * (slots - frequency) + start. States are below
 * 2^31, so the high half of a product with a rounded-up reciprocal is that quotient exactly.
 * Frequency 1 has no such reciprocal: 2^32 - 1 gives state - 1, and the start makes up for it. */
struct alignas(16) encoder_entry {
    uint32_t limit; /* from here on a state gives up a word first */
    uint32_t reciprocal;
    uint32_t start;
    uint32_t others_and_shift; /* slots - frequency above bit 16 */
};

static_assert(256 * ENTRY_COPIES * sizeof(encoder_entry) <= TEAM_SPARE_BYTES,
              "the entries must fit");

TEAM_FN void rans_prepare_encoder(lcz_team *team, uint32_t tables, uint32_t alphabet,
                                  uint32_t precision) {
    const lcz_symbol_tables *symbols = &team->side.symbols;
    TEAM_FOR (i, tables > 1 ? 256 : alphabet) {
        const uint32_t table = tables > 1 ? i / TABLE_SYMBOLS : 0;
        const uint32_t symbol = i - table * TABLE_SYMBOLS;
        if (symbol >= alphabet)
            continue;
        const uint32_t frequency = symbols->frequencies[table][symbol];
        const uint32_t others = (1U << precision) - frequency;
        const uint32_t shift = frequency > 1 ? bit_length32(frequency - 1) - 1 : 0;
        /* Long division of 2^(shift + 32) - 1, 16 bits at a time. */
        const uint32_t divisor = max_u32(frequency, 1);
        const uint32_t upper = (0x10000U << shift) - 1;
        const uint32_t quotient =
            upper / divisor << 16 | (upper % divisor << 16 | 0xFFFF) / divisor;
        const encoder_entry entry = {frequency << (31 - precision), quotient + (frequency > 1),
                                     symbols->starts[table][symbol] + (frequency > 1 ? 0 : others),
                                     others << 16 | shift};
        EACH (copy, ENTRY_COPIES)
            ((encoder_entry *)team->spare)[i * ENTRY_COPIES + (copy + i) % ENTRY_COPIES] = entry;
    }
    team_sync();
}

/* A lane's state, and where its tile's words have come to. */
struct pushing_lane {
    uint32_t state;
    int32_t at; /* counts back from `end` */
    uint16_t *end;
    near_address entries, window;

    /* Pushes the `COUNT` groups before `end_group`. A warp issues in order, so each kind of step is
     * taken for all of them before the next kind needs its results. */
    template <uint32_t COUNT> __device__ void push(uint32_t end_group) {
        uint32_t symbols[COUNT], words[COUNT], lanes[COUNT], below[COUNT];
        encoder_entry own[COUNT];
        bool full[COUNT];
        EACH (i, COUNT)
            symbols[i] = *near_pointer<uint8_t>(window + (end_group - 1 - i) * LCZ_GROUP);
        EACH (i, COUNT)
            own[i] = *near_pointer<encoder_entry>(entries + symbols[i] * ENTRY_COPIES *
                                                                (uint32_t)sizeof(encoder_entry));
        EACH (i, COUNT) {
            words[i] = state;
            full[i] = state >= own[i].limit;
            lanes[i] = lcz_lanes_ballot(full[i]);
            state = full[i] ? state >> 16 : state;
            const uint32_t quotient =
                __funnelshift_r(__umulhi(state, own[i].reciprocal), 0, own[i].others_and_shift);
            state += own[i].start + quotient * (own[i].others_and_shift >> 16);
        }
        EACH (i, COUNT) {
            below[i] = count_bits(lanes[i] & lcz_lanes_below());
            lanes[i] = count_bits(lanes[i]);
        }
        EACH (i, COUNT) {
            at -= (int32_t)lanes[i];
            if (full[i])
                end[at + (int32_t)below[i]] = (uint16_t)words[i];
        }
    }
};

static_assert(LCZ_CODER_THREADS * LCZ_VECTOR_BYTES <=
                  sizeof(lcz_symbol_tables::frequencies) + sizeof(lcz_symbol_tables::starts),
              "each warp needs a window, where the tables were");

/* Returns the tile's size. The symbols pass through a window in shared memory, in batches. */
TEAM_FN uint32_t push_tile(uint32_t first, uint32_t groups, uint32_t seed, uint16_t *end) {
    lcz_slices *own = team_slices();
    const near_address window =
        address_of(own->team.side.symbols.frequencies) + lcz_warp_index() * PUSH_BATCH * LCZ_GROUP;
    const uint4 *symbols =
        (const uint4 *)(far_pointer(own->symbols) + first * LCZ_GROUP) + lcz_lane();
    pushing_lane lane = {LCZ_RANS_SEED_MARK | seed, 0, far_pointer(end),
                         address_of(own->team.spare) +
                             lcz_lane() % ENTRY_COPIES * (uint32_t)sizeof(encoder_entry),
                         window + lcz_lane()};
    uint32_t batch = (groups - 1) / PUSH_BATCH, present = groups - batch * PUSH_BATCH;
    uint4 next = symbols[batch * LCZ_LANES];
    uint4 later = symbols[minus_or_zero(batch, 1) * LCZ_LANES];
    ROLLED for (; (int32_t)batch >= 0; batch--, present = PUSH_BATCH) {
        lcz_lanes_sync();
        store_near(window + LCZ_VECTOR_BYTES * lcz_lane(), next);
        lcz_lanes_sync();
        next = later;
        later = symbols[minus_or_zero(batch, 2) * LCZ_LANES];
        if (present < PUSH_BATCH) {
            ROLLED for (; present; present--) lane.push<1>(present);
            continue;
        }
        EACH (i, PUSH_BATCH / PUSH_STEPS)
            lane.push<PUSH_STEPS>(PUSH_BATCH - i * PUSH_STEPS);
    }
    uint16_t *words = lane.end + (lane.at - 2 * LCZ_GROUP);
    words[lcz_lane()] = (uint16_t)lane.state;
    words[LCZ_GROUP + lcz_lane()] = (uint16_t)(lane.state >> 16);
    return 2 * (uint32_t)(end - words);
}

/* Writes the tile so that it ends at `end`, and returns its size. Seeds past `seed_bytes` are 0. */
TEAM_FN uint32_t rans_encode_tile(lcz_team * /*team*/, const lcz_tile *tile, const uint8_t *seeds,
                                  uint32_t seed_bytes, uint8_t *end) {
    const uint32_t seed = 2 * lcz_lane() < seed_bytes ? ((const uint16_t *)seeds)[lcz_lane()] : 0;
    return push_tile(tile->first, tile->end - tile->first, seed, (uint16_t *)end);
}

#endif
