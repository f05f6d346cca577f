/* Numbers as people type and read them. */
#ifndef LCZ_CLI_UNITS_H
#define LCZ_CLI_UNITS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Reads a size such as 4096, 4K, 4m, 4MB, 4MiB or 1.5G; units are powers of 1024. Returns where it
 * stopped, or NULL if there is no size or it does not fit. */
const char *scan_size(const char *text, uint64_t *size);

/* These take the whole text. */
bool parse_size(const char *text, uint64_t *size);
bool parse_count(const char *text, uint64_t *count);
bool parse_seconds(const char *text, uint64_t *milliseconds);

/* Reads 64x512x512, 64,512,512 or (64, 512, 512). Returns the rank, or 0. */
size_t parse_shape(const char *text, uint64_t *dimensions, size_t capacity);

typedef struct {
    char text[24];
} size_text;

size_text format_size(uint64_t size);

double compression_ratio(uint64_t original, uint64_t compressed);

#endif
