/* A failure with its cause and place. The first one recorded stays. */
#ifndef LCZ_STREAM_ERROR_H
#define LCZ_STREAM_ERROR_H

#include <inttypes.h>
#include <lcz/lcz.h>

#include "codec/options.h"
#include "format/bytes.h"

/* For a failure of a file as a whole. */
#define LCZ_NO_OFFSET UINT64_MAX

typedef struct {
    lcz_status status;
    int errnum;
    char text[184];
} lcz_error;

static inline void lcz_error_clear(lcz_error *error) {
    error->status = LCZ_OK;
    error->errnum = 0;
    error->text[0] = 0;
}

void lcz_error_set(lcz_error *error, lcz_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void lcz_error_set_errno(lcz_error *error, lcz_status status, int errnum, uint64_t offset);
void lcz_error_set_flaw(lcz_error *error, lcz_flaw flaw, const char *structure, uint64_t offset);
void lcz_error_set_verdict(lcz_error *error, lcz_verdict verdict, uint64_t offset);

typedef enum {
    LCZ_LIMIT_CHUNK_BYTES,
    LCZ_LIMIT_SHORT_BYTES,
    LCZ_LIMIT_FRAME_CHUNKS,
    LCZ_LIMIT_FRAME_BYTES,
    LCZ_LIMIT_FRAME_SKIPPABLES,
    LCZ_LIMIT_SKIPPABLE_BYTES,
} lcz_limit;

void lcz_error_set_limit(lcz_error *error, lcz_limit limit, uint64_t offset);

/* Sets the error only if `bytes` start with a structure that passes its check and breaks a limit.
 * Call it before lcz_error_set_flaw, whose words are vaguer. */
void lcz_error_set_excess(lcz_error *error, const uint8_t *bytes, size_t size, uint64_t offset);

/* For input that does not open with the magic, of which `start` is the first `size` bytes. */
void lcz_error_set_foreign(lcz_error *error, const uint8_t *start, size_t size);

/* The forms below are false, so that `return lcz_fail(...)` ends a function that reports success.
 * Offsets count compressed bytes. */
#define lcz_fail(...) (lcz_error_set(__VA_ARGS__), false)
#define lcz_fail_errno(...) (lcz_error_set_errno(__VA_ARGS__), false)
#define lcz_fail_flaw(...) (lcz_error_set_flaw(__VA_ARGS__), false)

static inline bool lcz_fail_structure(lcz_error *error, lcz_flaw flaw, const char *structure,
                                      const uint8_t *bytes, size_t size, uint64_t offset) {
    lcz_error_set_excess(error, bytes, size, offset);
    return lcz_fail_flaw(error, flaw, structure, offset);
}

static inline bool lcz_fail_memory(lcz_error *error) {
    return lcz_fail(error, LCZ_ERROR_MEMORY, "out of memory");
}

static inline bool lcz_fail_corrupt(lcz_error *error, const char *cause, uint64_t offset) {
    return lcz_fail(error, LCZ_ERROR_CORRUPT, "corrupt data: %s at offset %" PRIu64, cause, offset);
}

static inline bool lcz_fail_truncated(lcz_error *error, const char *cause, uint64_t offset) {
    return lcz_fail(error, LCZ_ERROR_TRUNCATED, "truncated: %s at offset %" PRIu64, cause, offset);
}

static inline bool lcz_fail_with(lcz_error *error, const lcz_error *cause) {
    if (!error->status)
        *error = *cause;
    return false;
}

#endif
