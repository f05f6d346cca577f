/* The words of every failure. */
#include "stream/error.h"

#include <stdarg.h>
#include <string.h>

#include "format/chunk_header.h"
#include "format/footer.h"
#include "format/short_form.h"
#include "format/skippable.h"
#include "os/errors.h"
#include "stream/amounts.h"

const char *lcz_strerror(lcz_status status) {
    static const char *const texts[] = {
        [LCZ_OK] = "success",
        [LCZ_ERROR_NOT_LCZ] = "not in lcz format",
        [LCZ_ERROR_CORRUPT] = "corrupt data",
        [LCZ_ERROR_TRUNCATED] = "truncated data",
        [LCZ_ERROR_UNSUPPORTED] = "not supported by this version or build",
        [LCZ_ERROR_ARGUMENT] = "invalid argument or call",
        [LCZ_ERROR_MEMORY] = "out of memory",
        [LCZ_ERROR_READ] = "read error",
        [LCZ_ERROR_WRITE] = "write error",
        [LCZ_ERROR_OUTPUT_FULL] = "output too large",
        [LCZ_ERROR_NO_GPU] = "no usable GPU",
        [LCZ_ERROR_GPU] = "the GPU failed",
        [LCZ_ERROR_HOST_ONLY] = "only the host can decode this chunk",
        [LCZ_ERROR_CANCELLED] = "cancelled",
        [LCZ_ERROR_VERIFY] = "verification failed",
        [LCZ_ERROR_NOT_SEEKABLE] = "the input cannot seek",
        [LCZ_ERROR_NO_BASE] = "the base is missing",
        [LCZ_ERROR_WRONG_BASE] = "wrong base",
    };
    return (size_t)status < sizeof texts / sizeof *texts ? texts[status] : "unknown status";
}

void lcz_error_set(lcz_error *error, lcz_status status, const char *format, ...) {
    if (error->status)
        return;
    error->status = status;
    va_list arguments;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it loses va_start between files. */
    vsnprintf(error->text, sizeof error->text, format, arguments);
    va_end(arguments);
}

void lcz_error_set_errno(lcz_error *error, lcz_status status, int errnum, uint64_t offset) {
    if (error->status)
        return;
    char scratch[96];
    const char *cause = lcz_os_error_text(errnum, scratch, sizeof scratch);
    if (offset == LCZ_NO_OFFSET)
        lcz_error_set(error, status, "%s", cause);
    else
        lcz_error_set(error, status, "%s at offset %" PRIu64 ": %s", lcz_strerror(status), offset,
                      cause);
    error->errnum = errnum;
}

static void set_unsupported(lcz_error *error, const char *structure, uint64_t offset) {
    lcz_error_set(error, LCZ_ERROR_UNSUPPORTED,
                  "the %s at offset %" PRIu64 " needs a newer version of lcz", structure, offset);
}

static void set_damaged(lcz_error *error, const char *structure, uint64_t offset,
                        const char *cause) {
    lcz_error_set(error, LCZ_ERROR_CORRUPT, "corrupt data: the %s at offset %" PRIu64 " %s",
                  structure, offset, cause);
}

void lcz_error_set_flaw(lcz_error *error, lcz_flaw flaw, const char *structure, uint64_t offset) {
    if (flaw == LCZ_FLAW_UNSUPPORTED)
        set_unsupported(error, structure, offset);
    else if (flaw == LCZ_FLAW_MARKER)
        set_damaged(error, structure, offset, "lacks its marker");
    else if (flaw == LCZ_FLAW_CHECK)
        set_damaged(error, structure, offset, "fails its check");
    else
        set_damaged(error, structure, offset, "has an invalid field");
}

void lcz_error_set_limit(lcz_error *error, lcz_limit limit, uint64_t offset) {
    static const struct {
        int most;
        const char *things;
    } limits[] = {
        [LCZ_LIMIT_CHUNK_BYTES] = {LCZ_CHUNK_MAX_BYTES, "bytes in a chunk"},
        [LCZ_LIMIT_SHORT_BYTES] = {LCZ_SHORT_MAX_BYTES, "bytes in a stream of the short form"},
        [LCZ_LIMIT_FRAME_CHUNKS] = {LCZ_FRAME_MAX_CHUNKS, "chunks in a frame"},
        [LCZ_LIMIT_FRAME_BYTES] = {LCZ_FRAME_MAX_RAW_BYTES, "original bytes in a frame"},
        [LCZ_LIMIT_FRAME_SKIPPABLES] = {LCZ_FRAME_MAX_SKIPPABLES, "skippable records in a frame"},
        [LCZ_LIMIT_SKIPPABLE_BYTES] = {LCZ_SKIPPABLE_MAX_BYTES, "bytes in a skippable record"},
    };
    lcz_error_set(error, LCZ_ERROR_CORRUPT,
                  "corrupt data: the limit of %d %s is passed at offset %" PRIu64,
                  limits[limit].most, limits[limit].things, offset);
}

static void set_excess_of_short_structure(lcz_error *error, const uint8_t *bytes, uint64_t offset) {
    lcz_frame_header frame;
    lcz_skippable skippable;
    lcz_chunk chunk;
    if (lcz_short_head_read(bytes, &chunk) == LCZ_FLAW_FIELD)
        lcz_error_set_limit(error, LCZ_LIMIT_SHORT_BYTES, offset);
    else if (lcz_frame_header_read(bytes, &frame) == LCZ_FLAW_UNSUPPORTED &&
             !lcz_is_short_head(bytes) && frame.chunk_log > LCZ_CHUNK_LOG_MAX)
        lcz_error_set(error, LCZ_ERROR_UNSUPPORTED,
                      "the frame header at offset %" PRIu64
                      " needs a newer version of lcz: it passes the limit of %d bytes in a chunk",
                      offset, LCZ_CHUNK_MAX_BYTES);
    else if (lcz_skippable_head_read(bytes, &skippable) == LCZ_FLAW_FIELD ||
             lcz_skippable_tail_read(bytes, &skippable.size) == LCZ_FLAW_FIELD)
        lcz_error_set_limit(error, LCZ_LIMIT_SKIPPABLE_BYTES, offset);
}

static void set_excess_of_long_structure(lcz_error *error, const uint8_t *bytes, uint64_t offset) {
    _Static_assert((int)LCZ_FOOTER_BYTES == (int)LCZ_CHUNK_HEADER_BYTES, "either is in `bytes`");
    lcz_chunk_header header;
    lcz_footer footer;
    if (lcz_chunk_header_read(bytes, LCZ_CHUNK_LOG_MAX, &header) == LCZ_FLAW_FIELD &&
        header.chunk.raw_size > LCZ_CHUNK_MAX_BYTES)
        lcz_error_set_limit(error, LCZ_LIMIT_CHUNK_BYTES, offset);
    if (lcz_footer_read(bytes, &footer) != LCZ_FLAW_FIELD)
        return;
    if (footer.chunks > LCZ_FRAME_MAX_CHUNKS)
        lcz_error_set_limit(error, LCZ_LIMIT_FRAME_CHUNKS, offset);
    else if (footer.skippables > LCZ_FRAME_MAX_SKIPPABLES)
        lcz_error_set_limit(error, LCZ_LIMIT_FRAME_SKIPPABLES, offset);
    else if (footer.raw_size > LCZ_FRAME_MAX_RAW_BYTES)
        lcz_error_set_limit(error, LCZ_LIMIT_FRAME_BYTES, offset);
    else if (footer.chunks > 0 && footer.raw_size > (uint64_t)footer.chunks * LCZ_CHUNK_MAX_BYTES)
        lcz_error_set_limit(error, LCZ_LIMIT_CHUNK_BYTES, offset);
}

void lcz_error_set_excess(lcz_error *error, const uint8_t *bytes, size_t size, uint64_t offset) {
    if (size >= LCZ_FRAME_HEADER_BYTES)
        set_excess_of_short_structure(error, bytes, offset);
    if (size >= LCZ_FOOTER_BYTES)
        set_excess_of_long_structure(error, bytes, offset);
}

void lcz_error_set_verdict(lcz_error *error, lcz_verdict verdict, uint64_t offset) {
    if (verdict == LCZ_VERDICT_NO_MEMORY)
        lcz_fail_memory(error);
    else if (verdict == LCZ_VERDICT_UNSUPPORTED)
        set_unsupported(error, "chunk", offset);
    else if (verdict == LCZ_VERDICT_NO_BASE)
        lcz_error_set(error, LCZ_ERROR_NO_BASE,
                      "missing base: the chunk at offset %" PRIu64
                      " holds differences to a base, and none is given",
                      offset);
    else if (verdict == LCZ_VERDICT_WRONG_BASE)
        lcz_error_set(error, LCZ_ERROR_WRONG_BASE,
                      "wrong base: the chunk at offset %" PRIu64
                      " holds differences to other bytes than this base has",
                      offset);
    else if (verdict == LCZ_VERDICT_PAYLOAD_CHECK)
        set_damaged(error, "chunk", offset, "fails its payload check");
    else if (verdict == LCZ_VERDICT_CHECKSUM)
        set_damaged(error, "chunk", offset, "fails its checksum");
    else
        set_damaged(error, "chunk", offset, "has a malformed payload");
}

static const char *foreign_format(const uint8_t *start, size_t size) {
    static const struct {
        const char *name;
        size_t size;
        uint8_t magic[6];
    } formats[] = {
        {"gzip", 2, {0x1F, 0x8B}},
        {"zstd", 4, {0x28, 0xB5, 0x2F, 0xFD}},
        {"xz", 6, {0xFD, '7', 'z', 'X', 'Z', 0}},
        {"bzip2", 3, {'B', 'Z', 'h'}},
        {"lz4", 4, {0x04, 0x22, 0x4D, 0x18}},
        {"zip", 4, {'P', 'K', 3, 4}},
    };
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++)
        if (size >= formats[i].size && memcmp(start, formats[i].magic, formats[i].size) == 0)
            return formats[i].name;
    return NULL;
}

void lcz_error_set_foreign(lcz_error *error, const uint8_t *start, size_t size) {
    uint8_t magic[LCZ_MAGIC_BYTES];
    lcz_put_le64(magic, LCZ_MAGIC);
    const char *format = foreign_format(start, size);
    if (size == 0)
        lcz_fail_truncated(error, "the input is empty, with no frame", 0);
    else if (memcmp(start, magic, lcz_at_most(size, sizeof magic)) == 0)
        lcz_fail_truncated(error, "the input ends inside the frame header", size);
    else if (format)
        lcz_error_set(error, LCZ_ERROR_NOT_LCZ, "not in lcz format: %s magic number at offset 0",
                      format);
    else if (size >= 4 && memcmp(start, magic, 4) == 0)
        lcz_error_set(error, LCZ_ERROR_NOT_LCZ,
                      "not in lcz format: the magic number at offset 0 is damaged, as by a "
                      "transfer in text mode");
    else
        lcz_error_set(error, LCZ_ERROR_NOT_LCZ, "not in lcz format: no magic number at offset 0");
}
