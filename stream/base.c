/* Opening and reading a base, which is plain or an lcz file. */
#include "stream/base.h"

#include "os/descriptor.h"
#include "stream/amounts.h"
#include "stream/context.h"
#include "stream/seek/seekable.h"

/* Damage to the base must not pass for damage to the file that needs it. */
static bool blame_base(const lcz_error *cause, lcz_error *error) {
    if (error->status)
        return false;
    if (cause->status == LCZ_ERROR_NO_BASE)
        return lcz_fail(error, LCZ_ERROR_WRONG_BASE,
                        "the base needs a base of its own; restore it first");
    bool is_damaged = cause->status == LCZ_ERROR_CORRUPT || cause->status == LCZ_ERROR_TRUNCATED;
    lcz_error_set(error, is_damaged ? LCZ_ERROR_WRONG_BASE : cause->status, "in the base: %s",
                  cause->text);
    error->errnum = cause->errnum;
    return false;
}

/* Each structure is a multiple of LCZ_RECORD_ALIGNMENT long, and never ends in as many zeros. */
static uint64_t size_without_padding(const lcz_source *source) {
    uint8_t block[4096];
    lcz_error ignored = {0};
    uint64_t end = source->size;
    for (size_t left = 0; left == 0 && end > 0;) {
        left = lcz_at_most(end, sizeof block);
        if (!lcz_source_read(source, block, left, end - left, &ignored))
            return source->size;
        for (; left > 0 && block[left - 1] == 0; left--)
            end--;
    }
    return end + -end % LCZ_RECORD_ALIGNMENT;
}

/* Zeros at the end do no harm: a chunk's checksum shows if they stand for something that it needs.
 */
static lcz_seekable *open_unpadded(lcz_source source, const lcz_params *params, lcz_error *error) {
    uint64_t size = size_without_padding(&source);
    if (size < source.size)
        source.size = size;
    return lcz_seekable_create(source, params, error);
}

/* The workers that read the base are threads enough, so it gets none of its own. */
static bool examine(lcz_base *base, const lcz_params *params, lcz_error *error) {
    uint8_t magic[LCZ_MAGIC_BYTES] = {0};
    base->size = base->source.size;
    if (base->size >= sizeof magic &&
        !lcz_source_read(&base->source, magic, sizeof magic, 0, error))
        return false;
    if (lcz_get_le64(magic) != LCZ_MAGIC)
        return true;
    lcz_error cause = {0};
    base->seekable =
        open_unpadded(base->source, &(lcz_params){.threads = 1, .memory = params->memory}, &cause);
    base->size = lcz_seekable_size(base->seekable);
    return base->seekable || blame_base(&cause, error);
}

static lcz_status begin_open(lcz_context **context, bool source_is_valid, lcz_base **base) {
    if (base)
        *base = NULL;
    lcz_status status = lcz_context_enter(context, source_is_valid && base);
    if (status || (*base = lcz_new(sizeof **base)))
        return status;
    lcz_fail_memory(&(*context)->error);
    lcz_context_leave(*context);
    return LCZ_ERROR_MEMORY;
}

static lcz_status end_open(lcz_context *context, lcz_base **base) {
    if (context->error.status || !examine(*base, &context->params, &context->error)) {
        lcz_base_close(*base);
        *base = NULL;
    }
    return lcz_context_leave(context);
}

lcz_status lcz_base_open(lcz_context *context, const char *path, lcz_base **base) {
    lcz_status status = begin_open(&context, path != NULL, base);
    if (status)
        return status;
    (*base)->owns_descriptor = lcz_source_from_path(&(*base)->source, path, &context->error);
    return end_open(context, base);
}

lcz_status lcz_base_open_memory(lcz_context *context, const void *data, size_t size,
                                lcz_base **base) {
    lcz_status status = begin_open(&context, data || !size, base);
    if (status)
        return status;
    (*base)->source = (lcz_source){.fd = -1, .memory = data, .size = size};
    return end_open(context, base);
}

void lcz_base_close(lcz_base *base) {
    if (!base)
        return;
    lcz_seekable_close(base->seekable);
    if (base->owns_descriptor)
        lcz_os_close(base->source.fd);
    lcz_delete(base);
}

/* Damage is left to the reads that meet it. */
bool lcz_base_check(lcz_base *base, lcz_error *error) {
    for (uint64_t i = 0; !base->stands_alone && i < lcz_seekable_chunk_count(base->seekable); i++) {
        lcz_chunk_info chunk = {.struct_size = sizeof chunk};
        if (lcz_seekable_chunk_info(base->seekable, i, &chunk) == LCZ_OK &&
            chunk.pipeline == LCZ_PIPELINE_BASED)
            return blame_base(&(lcz_error){.status = LCZ_ERROR_NO_BASE}, error);
    }
    base->stands_alone = true;
    return true;
}

const uint8_t *lcz_base_view_range(const lcz_base *base, lcz_buffer *scratch, size_t size,
                                   uint64_t offset, lcz_error *error) {
    lcz_error cause;
    lcz_error_clear(&cause);
    const uint8_t *bytes = NULL;
    if (!base->seekable)
        bytes = lcz_source_view(&base->source, scratch, size, offset, &cause);
    else if (!lcz_buffer_reserve(scratch, size))
        lcz_fail_memory(&cause);
    else if (lcz_seekable_read(base->seekable, scratch->data, size, offset, &cause) == size)
        bytes = scratch->data;
    if (!bytes)
        blame_base(&cause, error);
    return bytes;
}
