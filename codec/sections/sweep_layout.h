/* The header of a swept series and what follows from it, as spec/extended.md gives them. */
#ifndef LCZ_CODEC_SECTIONS_SWEEP_LAYOUT_H
#define LCZ_CODEC_SECTIONS_SWEEP_LAYOUT_H

#include "codec/numeric/groups.h"

enum {
    SWEEP_MAX_TAPS = 48,
    SWEEP_MAX_CHANNELS = 64,
    SWEEP_BAND_LOG = 5, /* a band has a row for each rANS state */
    SWEEP_TABLES = 16,
    SWEEP_SYMBOLS = 64,
    SWEEP_PLAIN_SYMBOLS = 32,
    SWEEP_PRECISION = 11,
};

/* The neighbours whose sizes choose an element's code. One of the first two is its base. */
enum { SWEEP_LEFT, SWEEP_ABOVE, SWEEP_ABOVE_RIGHT, SWEEP_BEHIND, SWEEP_NEIGHBOURS };

typedef struct {
    uint32_t plain_bytes;
    uint32_t words;
    uint16_t columns;
    uint16_t skew;  /* how far each row lags behind the one above; 0 where rows are unrelated */
    uint16_t plane; /* in rows, or 0 */
    uint8_t channels;
    uint8_t taps;
    uint8_t set_log; /* 1 << set_log rows share their weights */
    uint8_t rate;    /* in 256ths: how fast sizes follow the residuals */
    uint8_t first_grade;
    uint8_t reserved;
} lcz_sweep_header;

/* How far a cell lies before an element. */
typedef struct {
    uint16_t rows;
    int16_t columns;
} lcz_reach;

/* Its term is the difference of two cells. */
typedef struct {
    lcz_reach plus, minus;
} lcz_tap;

/* A tap, ready for use. sweep.h explains the lines. */
typedef struct {
    uint32_t offsets[2];
    uint16_t lines[2];
    /* Both cells exist for the elements of these columns, from this row on. */
    uint16_t first_column, columns;
    uint32_t first_row;
} lcz_placed_tap;

LCZ_INLINE uint32_t sweep_rows(const lcz_sweep_header *header, uint32_t count) {
    return (count + header->columns - 1) / header->columns;
}

LCZ_INLINE uint32_t sweep_sets(const lcz_sweep_header *header, uint32_t count) {
    return ((sweep_rows(header, count) - 1) >> header->set_log) + 1;
}

LCZ_INLINE uint64_t sweep_weight_bytes(const lcz_sweep_header *header, uint32_t count) {
    return (uint64_t)sweep_sets(header, count) * header->channels * header->taps * sizeof(int16_t);
}

/* The bounds on columns and skew keep memory and time in proportion to `count`. */
LCZ_INLINE bool sweep_header_valid(const lcz_sweep_header *header, uint32_t count, uint32_t bits) {
    return header->columns && 4U * header->columns <= count &&
           header->channels - 1U < SWEEP_MAX_CHANNELS && header->skew % header->channels == 0 &&
           header->skew != header->channels && 4U * header->skew <= header->columns &&
           (header->skew || !header->plane) && header->taps <= SWEEP_MAX_TAPS &&
           (header->set_log == 0 || header->set_log - (uint32_t)SWEEP_BAND_LOG <= 16) &&
           header->first_grade <= 2 * bits + 10 && header->reserved == 0 &&
           header->words - 2 * LCZ_GROUP <= count;
}

LCZ_INLINE bool tap_applies(const lcz_placed_tap *tap, uint32_t row, uint32_t column) {
    return (column - tap->first_column < tap->columns) & (row >= tap->first_row);
}

#endif
