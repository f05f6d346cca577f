/* The rANS decoder on the GPU: a lane to a state. Each step waits for two loads, so a warp decodes
 * two tiles at once. */
#ifndef LCZ_CODEC_CUDA_STAGES_RANS_DECODE_CUH
#define LCZ_CODEC_CUDA_STAGES_RANS_DECODE_CUH

#include "codec/cuda/stages/slices.cuh"
#include "codec/pipeline/frequencies.h"

enum : uint32_t {
    PART_TILES = 2,
    POP_BATCH = 8,
    /* Enough for a batch, at one word a symbol. */
    WINDOW_HALF_BYTES = 2 * POP_BATCH * LCZ_GROUP,
};

static_assert(LCZ_CODER_THREADS / LCZ_LANES * PART_TILES * 2 * WINDOW_HALF_BYTES <=
                  sizeof(lcz_team::side),
              "each tile under way needs a window");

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

/* A tile's next words: two halves in shared memory, and a third on its way. Each lane
 * moves 16 bytes of each. */
struct word_window {
    near_address start, at;
    const uint4 *source;
    int32_t left; /* bytes of the tile from `source` on */
    uint4 next;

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
        const near_address own = start + LCZ_VECTOR_BYTES * lcz_lane();
        store_near(own, load_near(own + WINDOW_HALF_BYTES));
        store_near(own + WINDOW_HALF_BYTES, next);
        lcz_lanes_sync();
        at -= WINDOW_HALF_BYTES;
        next = fetch();
    }
    __device__ bool at_end() const {
        return (int32_t)(at - start) == left + 3 * (int32_t)WINDOW_HALF_BYTES;
    }
};

/* A lane's part in the decoding of a tile. */
struct popping_lane {
    word_window window;
    uint32_t state;
    near_address tables; /* of one of 32 groups */
    uint8_t *symbols;    /* this lane's next */

    __device__ void start(const lcz_coded_tile &coded, near_address memory) {
        const uint16_t *halves = (const uint16_t *)far_pointer(coded.bytes);
        const uint32_t skip = team_agreed(lcz_misalignment(halves));
        state = (uint32_t)halves[LCZ_GROUP + lcz_lane()] << 16 | halves[lcz_lane()];
        symbols = far_pointer(team_slices()->symbols) + coded.tile.first * LCZ_GROUP + lcz_lane();
        window = {memory,
                  memory + WINDOW_HALF_BYTES + skip,
                  (const uint4 *)((const uint8_t *)halves + 4 * LCZ_GROUP - skip),
                  (int32_t)(coded.size + skip - 4 * LCZ_GROUP),
                  {}};
        const uint4 first = window.fetch();
        window.next = window.fetch();
        lcz_lanes_sync();
        store_near(memory + WINDOW_HALF_BYTES + LCZ_VECTOR_BYTES * lcz_lane(), first);
        window.cover();
    }
    /* For the 32 groups of the tile that `group` is among. */
    __device__ void find_tables(const lcz_tile &tile, uint32_t group) {
        const uint32_t own = tile.first + group / LCZ_LANES * LCZ_LANES + lcz_lane();
        tables = address_of(team_slices()->team.spare) +
                 (level_table(tile.levels[min_u32(own, tile.end - 1)], tile.tables) * 4
                  << tile.precision);
    }
};

/* A group of each of `WAYS` tiles. A warp issues in order, so they take each step together. */
template <uint32_t WAYS>
TEAM_FN void pop_groups(popping_lane *lanes, const near_address *tables, uint32_t precision,
                        uint32_t offset) {
    uint32_t entries[WAYS], votes[WAYS], below[WAYS], words[WAYS];
    bool hungry[WAYS];
    EACH (way, WAYS)
        entries[way] =
            *near_pointer<uint32_t>(tables[way] + 4 * (lanes[way].state & ((1U << precision) - 1)));
    EACH (way, WAYS)
        lanes[way].state = rans_pop(lanes[way].state, entries[way], precision);
    EACH (way, WAYS)
        hungry[way] = lanes[way].state < LCZ_RANS_LOW;
    EACH (way, WAYS)
        votes[way] = lcz_lanes_ballot(hungry[way]);
    EACH (way, WAYS)
        below[way] = count_bits(votes[way] & lcz_lanes_below());
    EACH (way, WAYS)
        words[way] = *near_pointer<uint16_t>(lanes[way].window.at + 2 * below[way]);
    EACH (way, WAYS) {
        lanes[way].window.at += 2 * count_bits(votes[way]);
        far_pointer(lanes[way].symbols)[offset] = (uint8_t)entries[way];
    }
    EACH (way, WAYS)
        lanes[way].state = __byte_perm(lanes[way].state, words[way], hungry[way] ? 0x1054 : 0x3210);
}

/* Takes `WAYS` tiles from group `first` to `end`, `BATCH` groups at a time. */
template <uint32_t WAYS, uint32_t BATCH>
TEAM_FN void pop_tiles(popping_lane *lanes, const lcz_coded_tile *coded, uint32_t first,
                       uint32_t end) {
    STRIDED_FOR (group, first, end, BATCH) {
        near_address tables[WAYS];
        EACH (way, WAYS) {
            if (group % LCZ_LANES == 0 || group == first)
                lanes[way].find_tables(coded[way].tile, group);
            lanes[way].window.cover();
        }
        EACH (way, WAYS)
            tables[way] = lcz_lanes_shuffle(lanes[way].tables, group);
        EACH (i, BATCH) {
            near_address now[WAYS];
            EACH (way, WAYS) {
                now[way] = tables[way];
                if (i + 1 < BATCH)
                    tables[way] = lcz_lanes_shuffle(lanes[way].tables, group + i + 1);
            }
            pop_groups<WAYS>(lanes, now, coded->tile.precision, i * LCZ_GROUP);
        }
        EACH (way, WAYS)
            lanes[way].symbols += BATCH * LCZ_GROUP;
    }
}

/* Only the last tile may be shorter. Returns whether each ends where its words do, with this lane's
 * state back at a seed. */
TEAM_FN bool rans_decode_tiles(lcz_team *team, const lcz_coded_tile *coded) {
    popping_lane lanes[PART_TILES] = {};
    bool good = true;
    EACH (way, PART_TILES) {
        lanes[way].start(coded[way], address_of(&team->side) +
                                         (team_part() * PART_TILES + way) * 2 * WINDOW_HALF_BYTES);
        good = good && lanes[way].state >> 31 == 0;
    }
    const lcz_tile &last = coded[PART_TILES - 1].tile;
    const uint32_t done = (last.end - last.first) / POP_BATCH * POP_BATCH;
    pop_tiles<PART_TILES, POP_BATCH>(lanes, coded, 0, done);
    EACH (way, PART_TILES) {
        pop_tiles<1, 1>(lanes + way, coded + way, done,
                        coded[way].tile.end - coded[way].tile.first);
        ((uint16_t *)coded[way].seeds)[lcz_lane()] = (uint16_t)lanes[way].state;
        good = good && lanes[way].window.at_end() &&
               lanes[way].state >> 16 == LCZ_RANS_SEED_MARK >> 16;
    }
    return good;
}

#endif
