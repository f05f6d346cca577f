/* Small lcz files whose every chunk is known, and damage that keeps track of which it touched. */
#ifndef LCZ_TESTS_STREAM_RECOVERY_SPECIMEN_H
#define LCZ_TESTS_STREAM_RECOVERY_SPECIMEN_H

#include "tests/stream/harness.h"
#include "tests/support/random.h"

enum { CHUNK = 4 * KIB, MOST_CHUNKS = 64, MOST_STREAMS = 4 };

typedef struct {
    size_t start, end; /* in the file */
    size_t position, size;
    size_t stream;
    bool touched;
} known_chunk;

typedef struct {
    size_t offset, size; /* in the original bytes */
    size_t start, end;   /* in the file */
    bool footer_touched;
} known_stream;

typedef struct {
    bytes original, file;
    known_chunk chunks[MOST_CHUNKS];
    known_stream streams[MOST_STREAMS];
    size_t chunk_count, stream_count;
} specimen;

/* A frame ends, and a skippable record stands, after every so many chunks; 0 is never. */
typedef struct {
    size_t frame_every, record_every;
    uint32_t record_kind;
} framing;

/* Appends a stream with chunks of CHUNK bytes, and frees `original`. */
void add_stream(specimen *to, bytes original, framing shape);

/* An lcz file to be used as data. */
bytes inner_file(bytes original);

bytes noise(uint64_t seed, size_t size);

/* Frees both. */
bytes joined(bytes first, bytes second);

/* Only its file is its own, and must be freed. */
specimen copy_of(const specimen *whole);
void free_specimen(specimen *whole);

typedef enum { OVERWRITE, ZERO, CUT, INSERT, EDIT_KINDS } edit_kind;

/* Several edits must go from the file's end to its start. */
void edit(specimen *victim, edit_kind kind, size_t at, size_t size, test_random *random);

/* These are for a file that is still whole. `early` is below `late`. */
void swap_chunks(specimen *victim, size_t early, size_t late);
void repeat_chunk(specimen *victim, size_t chunk, size_t after);
void drop_chunk(specimen *victim, size_t chunk);

typedef struct {
    size_t from, to;
} block;

/* Makes the file anew of these ranges of it. A chunk that none holds whole counts as touched. */
void rearrange(specimen *victim, const block *blocks, size_t count);

#endif
