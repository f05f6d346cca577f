/* The rANS tables: from symbol counts to one byte a symbol, and from those to slot ranges. */
#ifndef LCZ_CODEC_PIPELINE_FREQUENCIES_H
#define LCZ_CODEC_PIPELINE_FREQUENCIES_H

#include "codec/pipeline/cursor.h"

/* Exact below 64, and six significant bits above. */
TEAM_FN uint32_t code_frequency(uint32_t code) {
    return code < 64 ? code : ((code & 31) + 32) << ((code >> 5) - 1);
}

TEAM_FN uint32_t nearest_code(uint32_t frequency) {
    uint32_t shift = minus_or_zero(bit_length32(frequency), 6);
    return min_u32(32 * shift + ((frequency + (1U << shift >> 1)) >> shift), 255);
}

/* Scales each table's counts to its budget. Returns in `sums` the frequencies of all but the
 * leaders. */
TEAM_FN void scale_counts(lcz_symbol_tables *symbols, const lcz_entropy_header *header,
                          uint32_t alphabet, const uint32_t *scales, uint32_t *sums) {
    EACH (table, LCZ_MAX_TABLES)
        sums[table] = 0;
    TEAM_FOR (symbol, alphabet) {
        EACH (table, LCZ_MAX_TABLES) {
            uint32_t count = symbols->counts[table][symbol];
            uint32_t share = (uint32_t)(((uint64_t)count * scales[table] + (1 << 18)) >> 19);
            bool coded = count && symbol != header->leader[table];
            uint32_t code = coded ? nearest_code(max_u32(share, 1)) : 0;
            symbols->codes[table][symbol] = (uint8_t)code;
            sums[table] += code_frequency(code);
        }
    }
    team_sums(sums, LCZ_MAX_TABLES);
}

/* Turns the counts into codes, and fills in the header's last symbols and leaders. */
TEAM_FN void choose_codes(lcz_symbol_tables *symbols, lcz_entropy_header *header,
                          uint32_t alphabet) {
    uint32_t totals[LCZ_MAX_TABLES] = {0, 0, 0, 0};
    uint32_t peaks[2 * LCZ_MAX_TABLES] = {0, 0, 0, 0, 0, 0, 0, 0};
    TEAM_FOR (symbol, alphabet) {
        EACH (table, LCZ_MAX_TABLES) {
            uint32_t count = symbols->counts[table][symbol];
            totals[table] += count;
            peaks[2 * table] = max_u32(peaks[2 * table], count ? count << 8 | symbol : 0);
            peaks[2 * table + 1] = max_u32(peaks[2 * table + 1], count ? symbol : 0);
        }
    }
    team_sums(totals, LCZ_MAX_TABLES);
    team_maxima(peaks, 2 * LCZ_MAX_TABLES);
    const uint32_t slots = 1U << header->precision;
    uint32_t budgets[LCZ_MAX_TABLES];
    EACH (table, LCZ_MAX_TABLES) {
        header->leader[table] = (uint8_t)peaks[2 * table];
        header->last_symbol[table] = (uint8_t)peaks[2 * table + 1];
        budgets[table] = slots;
    }
    /* Rare symbols are rounded up at the leader's expense. Where that takes too much, all pay. */
    for (bool again = true; again;) {
        uint32_t scales[LCZ_MAX_TABLES];
        uint32_t sums[LCZ_MAX_TABLES];
        EACH (table, LCZ_MAX_TABLES)
            scales[table] = (budgets[table] << 19) / max_u32(totals[table], 1);
        scale_counts(symbols, header, alphabet, scales, sums);
        again = false;
        EACH (table, LCZ_MAX_TABLES) {
            uint32_t share = (uint32_t)((uint64_t)(peaks[2 * table] >> 8) * scales[table] >> 19);
            uint32_t excess = minus_or_zero(sums[table] + max_u32(share, 1), slots);
            if (excess > share / 8) {
                budgets[table] = minus_or_zero(budgets[table], excess);
                again = true;
            }
        }
    }
}

TEAM_FN uint32_t codes_bytes(const lcz_entropy_header *header, uint32_t tables) {
    uint32_t size = 0;
    EACH (table, LCZ_MAX_TABLES)
        size += table < tables ? header->last_symbol[table] + 1U : 0;
    return size;
}

TEAM_FN uint32_t longest_table(const lcz_entropy_header *header, uint32_t tables) {
    uint32_t longest = 0;
    EACH (table, LCZ_MAX_TABLES)
        longest = max_u32(longest, table < tables ? header->last_symbol[table] + 1U : 0);
    return longest;
}

TEAM_FN void write_codes(const lcz_symbol_tables *symbols, const lcz_entropy_header *header,
                         uint32_t tables, uint8_t *block) {
    EACH (table, LCZ_MAX_TABLES) {
        uint32_t size = table < tables ? header->last_symbol[table] + 1U : 0;
        TEAM_FOR (symbol, size)
            block[symbol] = symbols->codes[table][symbol];
        block += size;
    }
}

TEAM_FN void read_codes(lcz_symbol_tables *symbols, const lcz_entropy_header *header,
                        uint32_t tables, const uint8_t *block) {
    EACH (table, LCZ_MAX_TABLES) {
        uint32_t size = table < tables ? header->last_symbol[table] + 1U : 0;
        TEAM_FOR (symbol, longest_table(header, tables)) {
            bool coded = symbol < size && symbol != header->leader[table];
            symbols->codes[table][symbol] = coded ? block[symbol] : 0;
        }
        block += size;
    }
}

/* Gives each symbol its frequency and first slot. A thread reads only codes that it wrote. */
TEAM_FN bool spread_codes(lcz_symbol_tables *symbols, const lcz_entropy_header *header,
                          uint32_t tables) {
    const uint32_t slots = 1U << header->precision;
    const uint32_t alphabet = longest_table(header, tables);
    uint32_t sums[LCZ_MAX_TABLES] = {0, 0, 0, 0};
    TEAM_FOR (symbol, alphabet) {
        EACH (table, LCZ_MAX_TABLES)
            sums[table] += code_frequency(symbols->codes[table][symbol]);
    }
    team_sums(sums, LCZ_MAX_TABLES);
    EACH (table, LCZ_MAX_TABLES) {
        if (sums[table] >= slots || header->leader[table] > header->last_symbol[table])
            return false;
    }
    uint64_t done = 0;
    TEAM_ROUNDS (symbol, alphabet) {
        uint64_t frequencies = 0; /* 16 bits for each table, so that one scan serves all */
        EACH (table, LCZ_MAX_TABLES) {
            uint32_t code = symbol < alphabet ? symbols->codes[table][symbol] : 0;
            bool leads = symbol == header->leader[table];
            frequencies |= (uint64_t)(leads ? slots - sums[table] : code_frequency(code))
                           << 16 * table;
        }
        uint64_t starts = team_advance64(&done, frequencies);
        EACH (table, LCZ_MAX_TABLES) {
            if (symbol < alphabet) {
                symbols->frequencies[table][symbol] = (uint16_t)(frequencies >> 16 * table);
                symbols->starts[table][symbol] = (uint16_t)(starts >> 16 * table);
            }
        }
    }
    team_sync();
    return true;
}

/* A slot of the decoder's table: the symbol, the slot's place in its range, and the frequency
 * less one. */
TEAM_FN uint32_t decoder_entry(uint32_t symbol, uint32_t place, uint32_t frequency) {
    return symbol | place << 8 | (frequency - 1) << 20;
}

TEAM_FN uint32_t rans_pop(uint32_t state, uint32_t entry, uint32_t precision) {
    return ((entry >> 20) + 1) * (state >> precision) + (entry >> 8 & 4095);
}

#endif
