/* What the benchmark programs share: options, input files, timing and the rows that they print. */
#ifndef LCZ_BENCH_HARNESS_H
#define LCZ_BENCH_HARNESS_H

#include <lcz/lcz.h>

#include "format/portable.h"

LCZ_BEGIN_C

/* Lists are separated by commas. */
typedef struct {
    const char *sections;
    const char *levels;
    const char *peers;
    const char *threads;
    size_t size;       /* what a file is repeated to */
    size_t curve_size; /* the end of the size curve */
    unsigned repeats;
    char **files; /* ends with a null */
} bench_options;

/* Overrides the defaults in `options`, and prints the table's heading. */
void bench_start(int argc, char **argv, bench_options *options);

bool bench_listed(const char *list, const char *name);

/* Takes the next number off a list, or gives 0 at its end. */
int bench_next_number(const char **list);

/* The suffix of its name gives a file's type: "wind.f32". Any other file counts as bytes. */
typedef struct {
    const char *name;
    uint8_t *bytes;
    size_t size;
    unsigned width;
    bool is_float, is_signed;
} bench_file;

bench_file bench_load(const char *path);

/* Lays copies of the file end to end, which keeps its rows in step. */
void bench_repeat(const bench_file *file, uint8_t *bytes, size_t size);

/* A context for a repeated file. Copies of a small file would meet within one zstd chunk, and hand
 * the fallback a repeat that the data does not have, so the fallback is off for those. */
lcz_context *bench_context(const bench_file *repeated, int level, int threads);

/* One row of output. A time of 0 means that there is no such direction. */
typedef struct {
    const char *section;
    const char *file;
    char codec[48];
    int threads;
    size_t size, compressed_size;
    double encode_seconds, decode_seconds;
} bench_row;

bench_row bench_lcz_row(const char *section, const bench_file *file, int level, size_t size);

/* Prints the row or, if `failure` is not null, reports that; bench_status() then becomes 1. */
void bench_conclude(const bench_row *row, const char *failure);
int bench_status(void);

__attribute__((noreturn)) void bench_die(const char *what, const char *why);
void *bench_alloc(size_t size);
double bench_now(void);

/* Buffers in host memory for one round trip. */
typedef struct {
    const uint8_t *original;
    size_t size;
    uint8_t *compressed;
    size_t capacity, compressed_size;
    uint8_t *restored;
} bench_trip;

/* Each direction gives null, or why it failed. */
typedef struct {
    const char *(*encode)(void *state, bench_trip *trip);
    const char *(*decode)(void *state, bench_trip *trip);
} bench_codec;

extern const bench_codec bench_lcz; /* its state is an lcz_context */

/* Times both directions by the wall clock, best of at least `repeats`, checks the restored bytes,
 * and prints the row. */
void bench_round_trip(const bench_codec *codec, void *state, bench_trip *trip, unsigned repeats,
                      bench_row *row);

LCZ_END_C

#endif
