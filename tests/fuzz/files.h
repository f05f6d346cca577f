/* Inputs that are lcz files, so that any such file is a seed. Checks would stop nearly every
 * mutation at once, so these functions make the checks fit again. */
#ifndef LCZ_TESTS_FUZZ_FILES_H
#define LCZ_TESTS_FUZZ_FILES_H

#include "codec/cpu.h"
#include "lcz/lcz.h"
#include "tests/fuzz/target.h"

LCZ_BEGIN_C

/* Whether a status is one that the input alone can cause. */
static inline bool is_verdict(lcz_status status) {
    return status <= LCZ_ERROR_UNSUPPORTED || status == LCZ_ERROR_WRONG_BASE;
}

/* Calls `check` on the file as it is, and on a copy in which every check and checksum holds.
 * Sizes, counts, positions and flags stay as wrong as they were. */
void with_and_without_checks(const uint8_t *file, size_t size,
                             void (*check)(const uint8_t *file, size_t size));

/* The file's first chunk, with legal sizes and a payload check that holds. */
typedef struct {
    lcz_chunk chunk;
    uint8_t *payload; /* exactly its padded size; the caller frees it */
} loose_chunk;

loose_chunk first_chunk(const uint8_t *file, size_t size);

/* What lcz_decompress makes of a file, with room for a little more than its footers claim. */
typedef struct {
    lcz_status status;
    uint8_t *bytes; /* the caller frees them */
    size_t size, capacity;
} decoded_file;

decoded_file decode_file(const uint8_t *file, size_t size);

/* The base of the test vectors that have one. */
fuzz_input shared_base(void);

/* One context with that base and one thread, kept from input to input as a long-lived user's would
 * be. */
lcz_context *shared_context(void);

LCZ_END_C

#endif
