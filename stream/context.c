/* The public calls on a context. */
#include "stream/context.h"

#include "stream/hints.h"

const char *lcz_version(void) {
    return LCZ_VERSION_STRING;
}

lcz_status lcz_context_create(lcz_context **context) {
    if (!context)
        return LCZ_ERROR_ARGUMENT;
    lcz_context *created = *context = lcz_new(sizeof *created);
    if (!created)
        return LCZ_ERROR_MEMORY;
    created->params = LCZ_DEFAULT_PARAMS;
    created->progress.context = created;
    lcz_ring_init(&created->ring, &created->error);
    return LCZ_OK;
}

void lcz_context_destroy(lcz_context *context) {
    if (!context)
        return;
    if (context->loader)
        context->destroy_loader(context->loader);
    lcz_ring_destroy(&context->ring);
    lcz_ledger_free(&context->ledger);
    lcz_delete(context);
}

static lcz_status check_call(lcz_context *context, bool arguments_are_valid) {
    if (!context || !arguments_are_valid)
        return lcz_context_refuse_arguments(context);
    if (context->busy)
        return lcz_context_refuse(context, "the context is in use by a writer, reader or call");
    lcz_error_clear(&context->misuse);
    lcz_error_clear(&context->error);
    return LCZ_OK;
}

/* Hints may also be set under an open writer, whose failure must then stay. */
static lcz_status check_hint(lcz_context *context, bool arguments_are_valid) {
    if (!context || !arguments_are_valid || !context->has_writer)
        return check_call(context, arguments_are_valid);
    lcz_error_clear(&context->misuse);
    context->has_new_hints = true;
    return LCZ_OK;
}

lcz_status lcz_context_occupy(lcz_context **context) {
    lcz_status status = LCZ_OK;
    if (*context)
        status = check_call(*context, true);
    else if (!(status = lcz_context_create(context)))
        (*context)->temporary = true;
    if (status)
        return status;
    (*context)->busy = true;
    (*context)->totals = (lcz_totals){0};
    (*context)->ring.gpu_bytes = 0;
    return LCZ_OK;
}

lcz_status lcz_context_leave(lcz_context *context) {
    lcz_status status = lcz_context_status(context);
    context->busy = context->has_writer = context->has_new_base_offset = false;
    if (context->temporary)
        lcz_context_destroy(context);
    return status;
}

const char *lcz_message(const lcz_context *context) {
    if (!context)
        return "";
    return context->misuse.status ? context->misuse.text : context->error.text;
}

lcz_status lcz_set(lcz_context *context, lcz_param param, int64_t value) {
    bool is_hint = param == LCZ_PARAM_TYPE_WIDTH || param == LCZ_PARAM_BIG_ENDIAN ||
                   param == LCZ_PARAM_ROW || param == LCZ_PARAM_BASE_OFFSET;
    if ((is_hint ? check_hint : check_call)(context, true))
        return LCZ_ERROR_ARGUMENT;
    if (lcz_params_set(&context->params, param, value, &context->misuse) &&
        param == LCZ_PARAM_BASE_OFFSET)
        context->has_new_base_offset = context->has_writer;
    return context->misuse.status;
}

lcz_status lcz_get(const lcz_context *context, lcz_param param, int64_t *value) {
    return context && value && lcz_params_get(&context->params, param, value) ? LCZ_OK
                                                                              : LCZ_ERROR_ARGUMENT;
}

lcz_status lcz_set_type(lcz_context *context, const char *name) {
    if (check_hint(context, name != NULL))
        return LCZ_ERROR_ARGUMENT;
    lcz_hint_type(&context->params, name, &context->misuse);
    return context->misuse.status;
}

lcz_status lcz_set_shape(lcz_context *context, const uint64_t *dimensions, size_t rank) {
    if (check_hint(context, dimensions || !rank))
        return LCZ_ERROR_ARGUMENT;
    lcz_hint_shape(&context->params, dimensions, rank);
    return LCZ_OK;
}

lcz_status lcz_set_base(lcz_context *context, lcz_base *base) {
    if (check_call(context, true))
        return LCZ_ERROR_ARGUMENT;
    context->params.base = base;
    return LCZ_OK;
}

lcz_status lcz_set_device(lcz_context *context, const char *name) {
    if (check_call(context, name != NULL))
        return LCZ_ERROR_ARGUMENT;
    lcz_params_set_device(&context->params, name, &context->misuse);
    return context->misuse.status;
}

uint64_t lcz_get_stat(const lcz_context *context, lcz_stat stat) {
    if (!context)
        return 0;
    switch (stat) {
    case LCZ_STAT_ORIGINAL_BYTES:
        return context->totals.original_bytes;
    case LCZ_STAT_COMPRESSED_BYTES:
        return context->totals.compressed_bytes;
    case LCZ_STAT_GPU_BYTES:
        return context->ring.gpu_bytes;
    case LCZ_STAT_CHUNKS:
        return context->totals.chunks;
    case LCZ_STAT_FRAMES:
        return context->totals.frames;
    case LCZ_STAT_ERRNO:
        return (uint64_t)context->error.errnum;
    case LCZ_STAT_TRAILING_ZEROS:
        return context->totals.trailing_zeros;
    default:
        return 0;
    }
}

const char *lcz_device_report(const lcz_context *context) {
    return context ? context->ring.accelerator.report : "";
}

void lcz_on_progress(lcz_context *context, lcz_progress_fn handler, void *user) {
    if (context)
        context->progress = (lcz_progress){handler, user, context};
}

void lcz_on_record(lcz_context *context, lcz_record_fn handler, void *user) {
    if (!context)
        return;
    context->on_record = handler;
    context->record_user = user;
}

void lcz_on_gpu_batch(lcz_context *context, lcz_batch_fn handler, void *user) {
    if (!context)
        return;
    context->ring.on_batch = handler;
    context->ring.batch_user = user;
}
