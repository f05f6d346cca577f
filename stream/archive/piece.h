/* The bytes of one piece of the member table, as spec/members.md lays them out. */
#ifndef LCZ_STREAM_ARCHIVE_PIECE_H
#define LCZ_STREAM_ARCHIVE_PIECE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    LCZ_TAR_BLOCK = 512,
    LCZ_PIECE_MAX_NAME = 65535,
    LCZ_PIECE_WRITTEN_BYTES = 256 << 10, /* this writer's choice: a reader takes any record */
};

/* Names are front-coded, so each side keeps the latest. It ends with a zero byte. */
typedef struct {
    size_t size;
    char text[LCZ_PIECE_MAX_NAME + 1];
} lcz_piece_name;

typedef struct {
    size_t size;
    uint8_t bytes[LCZ_PIECE_WRITTEN_BYTES];
    lcz_piece_name name;
} lcz_piece_writer;

void lcz_piece_clear(lcz_piece_writer *piece);

/* Adds an entry for `extent` original bytes, or returns false if the piece has no room for it. An
 * empty piece has room for any name up to the limit. */
bool lcz_piece_add(lcz_piece_writer *piece, const char *name, size_t name_size, uint64_t extent);

typedef struct {
    const uint8_t *next, *end;
    bool name_is_too_long; /* why lcz_piece_open failed */
    lcz_piece_name name;
} lcz_piece_reader;

/* Checks every entry, and that together they cover at most `room` bytes, which it puts in *extent.
 * On false the reader is left at its end. */
bool lcz_piece_open(lcz_piece_reader *piece, const uint8_t *bytes, size_t size, uint64_t room,
                    uint64_t *extent);

/* Moves piece->name on to the next entry. Returns false at the end. */
bool lcz_piece_next(lcz_piece_reader *piece, uint64_t *extent);

#endif
