/* Decodes a swept series. */
#ifndef LCZ_CODEC_SECTIONS_SWEEP_DECODE_H
#define LCZ_CODEC_SECTIONS_SWEEP_DECODE_H

#include "codec/sections/sweep.h"

/* Leaves the owner of each slot in team->lookup. */
TEAM_FN bool read_sweep_tables(lcz_team *team, payload_in *in) {
    lcz_symbol_tables *symbols = &team->tables.symbols;
    const uint8_t *last = payload_take(in, 2 * SWEEP_TABLES);
    const uint8_t *codes = last ? payload_take(in, codes_bytes(last, SWEEP_TABLES)) : NULL;
    if (!codes || longest_table(last, SWEEP_TABLES) > SWEEP_SYMBOLS ||
        !read_tables(symbols, sweep_table_shape(), last, last + SWEEP_TABLES, codes))
        return false;
    const uint32_t alphabet = longest_table(last, SWEEP_TABLES);
    TEAM_WARPS (entry, SWEEP_TABLES * SWEEP_SYMBOLS) {
        uint8_t *owners =
            team->lookup + (entry / SWEEP_SYMBOLS << SWEEP_PRECISION) + symbols->starts[entry];
        WARP_FOR (slot, only_if(entry % SWEEP_SYMBOLS < alphabet, symbols->frequencies[entry]))
            owners[slot] = (uint8_t)(entry % SWEEP_SYMBOLS);
    }
    return true;
}

/* Finds the blocks, and prepares the taps and the tables. */
TEAM_STAGE bool open_sweep(lcz_team *team, payload_in *in, lcz_sweep *sweep) {
    lcz_sweep_header *header = &sweep->header;
    team_sync();
    if (!payload_read(in, header, sizeof *header) ||
        !sweep_header_valid(header, sweep->count, 8 * sweep->width) ||
        sweep_weight_bytes(header, sweep->count) > in->end)
        return false;
    sweep->rows = sweep_rows(header, sweep->count);
    const uint8_t *taps = payload_take(in, header->taps * (uint32_t)sizeof(lcz_tap));
    sweep->weights = payload_take(in, (uint32_t)sweep_weight_bytes(header, sweep->count));
    sweep->plain = (uint8_t *)payload_take(in, header->plain_bytes);
    if (!taps || !sweep->weights || !sweep->plain || !read_sweep_tables(team, in))
        return false;
    place_taps(team, sweep, taps);
    sweep->words = payload_take(in, 2 * header->words);
    return sweep->words != NULL;
}

#define LCZ_TEMPLATE "codec/sections/sweep_decode.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

TEAM_STAGE bool W(decode_sweep)(lcz_team *team, payload_in *in, lcz_sweep *sweep) {
    if (!open_sweep(team, in, sweep))
        return false;
    W(clear_cells)(team, sweep);
    bool bad = false;
    TEAM_WARPS (only, 1) {
        sweep_coder coder = {{0}, 2 * LCZ_GROUP, 0};
        SWEEP_LANES (lane) {
            const uint32_t high = load_word_2(sweep->words + 2 * (LCZ_GROUP + lane));
            coder.states[WARP_SLOT(lane)] = high << 16 | load_word_2(sweep->words + 2 * lane);
            bad = bad || high >> 15;
        }
        W(walk)(team, sweep, &coder, false);
        SWEEP_LANES (lane)
            bad = bad || coder.states[WARP_SLOT(lane)] != LCZ_RANS_LOW;
        bad = bad || coder.words != sweep->header.words ||
              (coder.bits + 7) / 8 != sweep->header.plain_bytes;
    }
    return !team_any(bad);
}

#endif
