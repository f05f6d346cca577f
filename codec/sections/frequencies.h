/* The rANS tables: from symbol counts to one byte a symbol, and from those to slot ranges. */
#ifndef LCZ_CODEC_SECTIONS_FREQUENCIES_H
#define LCZ_CODEC_SECTIONS_FREQUENCIES_H

#include "codec/sections/cursor.h"
#include "codec/sections/memory.h"

typedef struct {
    uint32_t tables;
    uint32_t spacing; /* of their first symbols in lcz_symbol_tables */
    uint32_t precision;
} lcz_table_shape;

TEAM_FN void clear_counts(lcz_team *team) {
    TEAM_FOR (symbol, TEAM_SYMBOLS)
        team->tables.symbols.counts[symbol] = 0;
}

/* Exact below 64, and six significant bits above. */
TEAM_FN uint32_t code_frequency(uint32_t code) {
    return code < 64 ? code : ((code & 31) + 32) << ((code >> 5) - 1);
}

TEAM_FN uint32_t nearest_code(uint32_t frequency) {
    uint32_t shift = minus_or_zero(bit_length32(frequency), 6);
    return min_u32(32 * shift + ((frequency + (1U << shift >> 1)) >> shift), 255);
}

/* Scales a table's counts to codes. Returns the frequencies of all but the leader. */
TEAM_FN uint32_t scale_counts(const uint32_t *counts, uint32_t alphabet, uint32_t leader,
                              uint32_t scale, uint8_t *codes) {
    uint32_t sum = 0;
    WARP_FOR (symbol, alphabet) {
        uint32_t share = (uint32_t)(((uint64_t)counts[symbol] * scale + (1 << 18)) >> 19);
        uint32_t code = counts[symbol] && symbol != leader ? nearest_code(max_u32(share, 1)) : 0;
        codes[symbol] = (uint8_t)code;
        sum += code_frequency(code);
    }
    return warp_sum(sum);
}

/* Gives each symbol its frequency and first slot. The leader gets `rest`. */
TEAM_FN void spread_codes(lcz_symbol_tables *symbols, uint32_t first, uint32_t alphabet,
                          uint32_t leader, uint32_t rest) {
    uint32_t done = 0;
    WARP_ROUNDS (symbol, alphabet) {
        uint32_t code = symbol < alphabet ? symbols->codes[first + symbol] : 0;
        uint32_t frequency = symbol == leader ? rest : code_frequency(code);
        uint32_t start = warp_advance(&done, frequency);
        if (symbol < alphabet) {
            symbols->frequencies[first + symbol] = (uint16_t)frequency;
            symbols->starts[first + symbol] = (uint16_t)start;
        }
    }
}

/* A warp turns one table's counts into all the rest of it. */
TEAM_FN void build_table(lcz_symbol_tables *symbols, lcz_table_shape shape, uint32_t table,
                         uint32_t alphabet) {
    const uint32_t first = table * shape.spacing;
    const uint32_t slots = 1U << shape.precision;
    const uint32_t *counts = symbols->counts + first;
    uint32_t total = 0;
    uint32_t peak = 0;
    uint32_t last = 0;
    WARP_FOR (symbol, alphabet) {
        total += counts[symbol];
        peak = max_u32(peak, counts[symbol] ? counts[symbol] << 8 | symbol : 0);
        last = max_u32(last, counts[symbol] ? symbol : 0);
    }
    total = warp_sum(total);
    peak = ~warp_min(~peak);
    last = ~warp_min(~last);
    /* Rare symbols are rounded up at the leader's expense. Where that takes too much, all pay. */
    uint32_t others;
    for (uint32_t budget = slots;;) {
        const uint32_t scale = (budget << 19) / max_u32(total, 1);
        const uint32_t share = (uint32_t)((uint64_t)(peak >> 8) * scale >> 19);
        others = scale_counts(counts, alphabet, peak & 255, scale, symbols->codes + first);
        const uint32_t excess = minus_or_zero(others + max_u32(share, 1), slots);
        if (excess <= share / 8)
            break;
        budget = minus_or_zero(budget, excess);
    }
    spread_codes(symbols, first, alphabet, peak & 255, slots - others);
    if (WARP_RANK == 0) {
        symbols->last_symbol[table] = (uint8_t)last;
        symbols->leader[table] = (uint8_t)peak;
    }
}

TEAM_STAGE void build_tables(lcz_symbol_tables *symbols, lcz_table_shape shape, uint32_t alphabet) {
    TEAM_WARPS (table, shape.tables)
        build_table(symbols, shape, table, alphabet);
    team_sync();
}

/* `last` has each table's last symbol. */
TEAM_FN uint32_t codes_bytes(const uint8_t *last, uint32_t tables) {
    uint32_t size = tables;
    ROLLED for (uint32_t table = 0; table < tables; table++) size += last[table];
    return size;
}

TEAM_FN uint32_t longest_table(const uint8_t *last, uint32_t tables) {
    uint32_t longest = 0;
    ROLLED for (uint32_t table = 0; table < tables; table++) longest =
        max_u32(longest, last[table] + 1U);
    return longest;
}

TEAM_FN void write_codes(const lcz_symbol_tables *symbols, lcz_table_shape shape, uint8_t *block) {
    TEAM_WARPS (table, shape.tables) {
        uint8_t *codes = block + codes_bytes(symbols->last_symbol, table);
        WARP_FOR (symbol, symbols->last_symbol[table] + 1)
            codes[symbol] = symbols->codes[table * shape.spacing + symbol];
    }
}

/* Returns whether the tables are valid. None is longer than their spacing. */
TEAM_STAGE bool read_tables(lcz_symbol_tables *symbols, lcz_table_shape shape, const uint8_t *last,
                            const uint8_t *leaders, const uint8_t *block) {
    const uint32_t alphabet = longest_table(last, shape.tables);
    bool bad = false;
    TEAM_WARPS (table, shape.tables) {
        const uint8_t *codes = block + codes_bytes(last, table);
        const uint32_t first = table * shape.spacing;
        const uint32_t leader = leaders[table];
        uint32_t others = 0;
        WARP_FOR (symbol, alphabet) {
            const uint8_t code = symbol <= last[table] && symbol != leader ? codes[symbol] : 0;
            symbols->codes[first + symbol] = code;
            others += code_frequency(code);
        }
        others = warp_sum(others);
        bad = bad || others >> shape.precision || leader > last[table];
        spread_codes(symbols, first, alphabet, leader, (1U << shape.precision) - others);
    }
    return !team_any(bad);
}

/* A slot of the decoder's table: the symbol, the slot's place in its range, and the frequency
 * less one. */
TEAM_FN uint32_t decoder_entry(uint32_t symbol, uint32_t place, uint32_t frequency) {
    return symbol | place << 8 | (frequency - 1) << 20;
}

/* An encoder's entry is the symbol's first slot above its frequency. */
TEAM_FN void rans_prepare_encoder(lcz_team *team, uint32_t tables, uint32_t alphabet) {
    const lcz_symbol_tables *symbols = &team->tables.symbols;
    uint32_t *entries = (uint32_t *)team->lookup;
    for (uint32_t table = 0; table < tables; table++) {
        TEAM_FOR (symbol, alphabet)
            entries[256 * table + symbol] = (uint32_t)symbols->starts[256 * table + symbol] << 16 |
                                            symbols->frequencies[256 * table + symbol];
    }
    team_sync();
}

TEAM_FN void rans_prepare_decoder(lcz_team *team, uint32_t tables, uint32_t alphabet,
                                  uint32_t precision) {
    const lcz_symbol_tables *symbols = &team->tables.symbols;
    for (uint32_t table = 0; table < tables; table++) {
        uint32_t *entries = (uint32_t *)team->lookup + (table << precision);
        TEAM_WARPS (symbol, alphabet) {
            const uint32_t frequency = symbols->frequencies[256 * table + symbol];
            uint32_t *range = entries + symbols->starts[256 * table + symbol];
            WARP_FOR (place, frequency)
                range[place] = decoder_entry(symbol, place, frequency);
        }
    }
    team_sync();
}

TEAM_FN uint32_t rans_pop(uint32_t state, uint32_t entry, uint32_t precision) {
    return ((entry >> 20) + 1) * (state >> precision) + (entry >> 8 & 4095);
}

#endif
