/* The inside of a context, and the start and end that all operations share. */
#ifndef LCZ_STREAM_CONTEXT_H
#define LCZ_STREAM_CONTEXT_H

#include "stream/ledger.h"
#include "stream/ring.h"

typedef struct {
    uint64_t original_bytes, compressed_bytes, chunks, frames, trailing_zeros;
} lcz_totals;

struct lcz_context {
    lcz_params params;
    lcz_progress progress;
    lcz_record_fn on_record;
    void *record_user;

    bool busy;
    bool has_writer, has_new_hints,
        has_new_base_offset; /* the writer takes those up with its next bytes */
    bool temporary;          /* made for a caller that passed none */
    lcz_error error;         /* of the operation */
    lcz_error misuse;        /* of a call that was refused, which leaves the operation alone */
    lcz_totals totals;

    lcz_ring ring;
    lcz_ledger ledger;

    /* What lcz_cuda_read keeps. Only a program that calls it links the code that frees it. */
    struct lcz_loader *loader;
    void (*destroy_loader)(struct lcz_loader *loader);
};

/* `context` may be NULL. */
static inline lcz_status lcz_context_refuse(lcz_context *context, const char *cause) {
    if (context) {
        lcz_error_clear(&context->misuse);
        lcz_error_set(&context->misuse, LCZ_ERROR_ARGUMENT, "%s", cause);
    }
    return LCZ_ERROR_ARGUMENT;
}

static inline lcz_status lcz_context_refuse_arguments(lcz_context *context) {
    return lcz_context_refuse(context, "an argument is null or out of range");
}

/* Starts an operation, in a temporary context if *context is NULL. After success,
 * lcz_context_leave must follow. */
lcz_status lcz_context_occupy(lcz_context **context);
lcz_status lcz_context_leave(lcz_context *context);

static inline lcz_status lcz_context_enter(lcz_context **context, bool arguments_are_valid) {
    return arguments_are_valid ? lcz_context_occupy(context)
                               : lcz_context_refuse_arguments(*context);
}

/* The status with which a call on a writer or reader ends. */
static inline lcz_status lcz_context_status(lcz_context *context) {
    lcz_error_clear(&context->misuse);
    return context->error.status;
}

#endif
