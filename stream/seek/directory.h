/* The list of a file's pieces, which are frames and the skippable records between them, found by
 * walking back from the end. */
#ifndef LCZ_STREAM_SEEK_DIRECTORY_H
#define LCZ_STREAM_SEEK_DIRECTORY_H

#include "format/footer.h"
#include "stream/seek/source.h"

typedef enum {
    LCZ_COUNT_FILE_BYTES,
    LCZ_COUNT_RAW_BYTES,
    LCZ_COUNT_CHUNKS,
    LCZ_COUNT_SKIPPABLES,
    LCZ_COUNT_KINDS,
} lcz_count_kind;

typedef struct {
    uint64_t before[LCZ_COUNT_KINDS]; /* summed over the earlier pieces */
    uint64_t stream_offset;           /* original bytes before its stream */
    bool is_frame;
    bool is_short;     /* a frame of the short form */
    uint8_t chunk_log; /* of any other frame */
} lcz_piece;

typedef struct {
    lcz_buffer storage;
    const lcz_piece *pieces; /* count + 1 of them: the last holds the totals */
    size_t count;
    uint64_t frames;
} lcz_directory;

/* `directory` is zeroed, and must be freed whatever the result. */
bool lcz_directory_load(lcz_directory *directory, const lcz_source *source, lcz_error *error);
void lcz_directory_free(lcz_directory *directory);

static inline uint64_t lcz_directory_total(const lcz_directory *directory, lcz_count_kind kind) {
    return directory->pieces[directory->count].before[kind];
}

/* The piece that holds byte, chunk or record `number`, which is below the total. */
const lcz_piece *lcz_directory_find(const lcz_directory *directory, lcz_count_kind kind,
                                    uint64_t number);

#endif
