/* The rANS part of a series: its tables, and its tiles of 32 interleaved states. */
#ifndef LCZ_CODEC_SECTIONS_TILES_H
#define LCZ_CODEC_SECTIONS_TILES_H

#include "codec/sections/frequencies.h"
#include "codec/sections/stages.h"

TEAM_FN lcz_table_shape table_shape(const lcz_series *series) {
    const lcz_table_shape shape = {series->tables, 256, series->precision};
    return shape;
}

/* Each tile is first written backwards into its own region of team->scratch, one word for each
 * symbol at most. The last one may be too short for that to cover its states. */
TEAM_FN uint8_t *tile_region_end(const lcz_team *team, const lcz_series *series, uint32_t tile) {
    uint32_t groups = group_count(series->count);
    uint32_t end = (tile + 1) << series->tile_log;
    return team->scratch + 2 * LCZ_GROUP * (end < groups ? end : groups + 3);
}

TEAM_FN lcz_tile tile_of(const lcz_team *team, const lcz_series *series, uint32_t width,
                         uint32_t index) {
    uint32_t first = index << series->tile_log;
    lcz_tile tile = {series->elements,
                     team->grades,
                     width,
                     first,
                     min_u32(first + (1U << series->tile_log), group_count(series->count)),
                     series->tables,
                     series->precision};
    return tile;
}

/* Moves the tiles into the payload, each padded in front to a multiple of 16 bytes. */
TEAM_FN bool write_tiles(lcz_team *team, payload_out *out, const lcz_series *series,
                         const uint32_t *sizes, uint32_t tiles) {
    uint32_t total = 0;
    WARP_FOR (tile, tiles)
        total += lcz_padded_size(sizes[tile]);
    total = warp_sum(total);
    uint8_t *starts = payload_reserve(out, 4 * (tiles + 1));
    uint8_t *block = starts ? payload_reserve(out, total) : NULL;
    if (!block)
        return false;
    TEAM_WARPS (tile, tiles) {
        const uint32_t padded = lcz_padded_size(sizes[tile]);
        uint32_t at = 0;
        WARP_FOR (earlier, tile)
            at += lcz_padded_size(sizes[earlier]);
        at = warp_sum(at);
        warp_copy(block + at, tile_region_end(team, series, tile) - padded, padded);
        if (WARP_RANK == 0)
            store_word_4(starts + 4 * tile, at + padded - sizes[tile]);
    }
    if (TEAM_RANK == 0)
        store_word_4(starts + 4 * tiles, total);
    return true;
}

/* Codes the symbols that packing left. `out` stands behind the low bits, whose end moves into the
 * states. */
TEAM_STAGE bool encode_tiles(lcz_team *team, payload_out *out, const lcz_series *series,
                             uint32_t width, uint32_t low_at, uint8_t *header_block) {
    lcz_symbol_tables *symbols = &team->tables.symbols;
    lcz_entropy_header header = {series->escape_bytes,
                                 (uint8_t)series->precision,
                                 (uint8_t)series->tile_log,
                                 (uint8_t)series->last_plain,
                                 0,
                                 {0, 0, 0, 0},
                                 {0, 0, 0, 0}};
    build_tables(symbols, table_shape(series), series->alphabet);
    EACH (table, LCZ_MAX_TABLES) {
        header.last_symbol[table] = table < series->tables ? symbols->last_symbol[table] : 0;
        header.leader[table] = table < series->tables ? symbols->leader[table] : 0;
    }
    rans_prepare_encoder(team, series->tables, longest_table(symbols->last_symbol, series->tables));

    const uint32_t tiles = tile_count(group_count(series->count), series->tile_log);
    const uint32_t seed_at = seed_offset(series->low.end, tiles);
    uint32_t *sizes = symbols->tile_sizes;
    TEAM_WARPS (index, tiles) {
        lcz_tile tile = tile_of(team, series, width, index);
        uint32_t at = seed_at + index * LCZ_SEED_BYTES;
        uint8_t *end = tile_region_end(team, series, index);
        uint32_t size =
            rans_encode_tile(team, &tile, out->base + low_at + min_u32(at, series->low.end),
                             minus_or_zero(series->low.end, at), end);
        WARP_FOR (i, lcz_padded_size(size) - size)
            (end - lcz_padded_size(size))[i] = 0;
        if (WARP_RANK == 0)
            sizes[index] = size;
    }
    team_sync();

    out->at = low_at + seed_at;
    uint32_t codes = codes_bytes(symbols->last_symbol, series->tables);
    uint8_t *block = payload_reserve(out, codes + series->escape_bytes);
    if (!block)
        return false;
    if (TEAM_RANK == 0)
        copy_header(header_block, &header, sizeof header);
    write_codes(symbols, table_shape(series), block);
    team_copy(block + codes, team->each, series->escape_bytes);
    bool fits = write_tiles(team, out, series, sizes, tiles);
    team_sync();
    return fits;
}

TEAM_FN bool entropy_header_valid(const lcz_entropy_header *header, uint32_t tables,
                                  uint32_t width) {
    return header->precision >= 8 && header->precision <= 12 &&
           tables << header->precision <= LCZ_MAX_SLOTS && header->tile_log >= 6 &&
           header->tile_log <= 16 && header->reserved == 0 &&
           header->escape_bytes <= LCZ_CHUNK_MAX_BYTES &&
           longest_table(header->last_symbol, tables) <= header->last_plain + 1U + width;
}

/* Finds the blocks that `coded->header` calls for. Returns the escapes, or NULL. */
TEAM_FN const uint8_t *find_tiles(payload_in *in, const lcz_series *series,
                                  lcz_coded_tiles *coded) {
    const uint32_t tiles = tile_count(group_count(series->count), series->tile_log);
    const uint32_t codes_size = codes_bytes(coded->header.last_symbol, series->tables);
    coded->codes = payload_take(in, codes_size + coded->header.escape_bytes);
    coded->starts = coded->codes ? payload_take(in, 4 * (tiles + 1)) : NULL;
    if (!coded->starts)
        return NULL;
    coded->size = load_word_4(coded->starts + 4 * tiles);
    coded->block = coded->size % 16 == 0 ? payload_take(in, coded->size) : NULL;
    return coded->block ? coded->codes + codes_size : NULL;
}

/* Leaves the symbols for unpacking, and the seeds in team->layers. */
TEAM_STAGE bool decode_tiles(lcz_team *team, const lcz_series *series, uint32_t width,
                             const lcz_coded_tiles *all) {
    const uint32_t tiles = tile_count(group_count(series->count), series->tile_log);
    const lcz_entropy_header *header = &all->header;
    if (!read_tables(&team->tables.symbols, table_shape(series), header->last_symbol,
                     header->leader, all->codes))
        return false;
    rans_prepare_decoder(team, series->tables, longest_table(header->last_symbol, series->tables),
                         series->precision);
    bool bad = false;
    TEAM_WARPS (index, tiles) {
        const uint32_t start = load_word_4(all->starts + 4 * index);
        const uint32_t end = load_word_4(all->starts + 4 * index + 4) & ~15U;
        const bool within =
            start % 2 == 0 && end <= all->size && start <= end && end - start >= 4 * LCZ_GROUP;
        const lcz_coded_tile coded = {tile_of(team, series, width, index),
                                      all->block + (within ? start : 0), end - start,
                                      team->layers + index * LCZ_SEED_BYTES};
        if (!within || !rans_decode_tile(team, &coded))
            bad = true;
    }
    return !team_any(bad);
}

#endif
