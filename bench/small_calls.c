/* Times a codec on many small pieces of a file. */
#include "bench/small_calls.h"

#include <stdlib.h>
#include <string.h>

enum { PIECE_BYTES = 2048, ROOM_BYTES = 2 * PIECE_BYTES, PIECES = 128 };

typedef struct {
    const bench_codec *codec;
    void *state;
    bench_trip pieces[PIECES];
} batch;

static const char *encode_each(void *user, bench_trip *whole) {
    batch *all = user;
    const char *failure = NULL;
    whole->compressed_size = 0;
    for (size_t i = 0; i < PIECES && !failure; i++) {
        failure = all->codec->encode(all->state, &all->pieces[i]);
        whole->compressed_size += all->pieces[i].compressed_size;
    }
    return failure;
}

static const char *decode_each(void *user, bench_trip *whole) {
    (void)whole;
    batch *all = user;
    const char *failure = NULL;
    for (size_t i = 0; i < PIECES && !failure; i++)
        failure = all->codec->decode(all->state, &all->pieces[i]);
    return failure;
}

void bench_small_calls(const bench_codec *codec, void *state, bench_trip *trip, unsigned repeats,
                       bench_row *row) {
    static const bench_codec each = {encode_each, decode_each};
    const size_t places = trip->size / PIECE_BYTES;
    if (places == 0)
        return;
    row->size = (size_t)PIECES * PIECE_BYTES;
    uint8_t *original = bench_alloc(row->size), *restored = bench_alloc(row->size);
    uint8_t *compressed = bench_alloc((size_t)PIECES * ROOM_BYTES);
    batch all = {.codec = codec, .state = state};
    for (size_t i = 0; i < PIECES; i++) {
        const size_t at = i * PIECE_BYTES;
        memcpy(original + at, trip->original + i * places / PIECES * PIECE_BYTES, PIECE_BYTES);
        all.pieces[i] = (bench_trip){original + at, PIECE_BYTES, compressed + i * ROOM_BYTES,
                                     ROOM_BYTES,    0,           restored + at};
    }
    bench_trip whole = {.original = original, .size = row->size, .restored = restored};
    bench_round_trip(&each, &all, &whole, repeats, row);
    free(original);
    free(restored);
    free(compressed);
}
