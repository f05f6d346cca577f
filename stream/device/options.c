/* The codec options that a context's parameters, or a stream's first bytes, stand for. */
#include "stream/device/options.h"

#include "format/chunk_header.h"
#include "format/frame_header.h"
#include "stream/context.h"

lcz_codec_options lcz_context_codec_options(const lcz_context *context) {
    return lcz_params_codec_options(context ? &context->params : &LCZ_DEFAULT_PARAMS);
}

/* A frame that may hold zstd chunks claims the largest chunk size, whatever its level. So the first
 * chunk has to tell the size, and unless it is coded, its size has to tell the pipeline. */
lcz_codec_options lcz_head_codec_options(const uint8_t *head, size_t size) {
    enum { FIRST_SECTIONS_LEVEL = 6 };
    const lcz_codec_options usual = lcz_context_codec_options(NULL);
    lcz_frame_header frame;
    lcz_chunk_header first;
    if (size < LCZ_FRAME_HEADER_BYTES + LCZ_CHUNK_HEADER_BYTES ||
        lcz_frame_header_read(head, &frame) ||
        lcz_chunk_header_read(head + LCZ_FRAME_HEADER_BYTES, frame.chunk_log, &first))
        return usual;
    const uint32_t pipeline = first.chunk.pipeline;
    uint32_t chunk_log = frame.chunk_log;
    if (chunk_log == LCZ_CHUNK_LOG_MAX && !frame.gpu_decodable)
        chunk_log = pipeline == LCZ_PIPELINE_ZEROS ? 0 : lcz_chunk_log(first.chunk.raw_size);
    const bool is_general = lcz_pipeline_family(pipeline) == LCZ_FAMILY_GENERAL ||
                            (pipeline != LCZ_PIPELINE_PAGES && 1U << chunk_log > LCZ_PAGE_BYTES);
    lcz_codec_options options = is_general ? lcz_level_options(FIRST_SECTIONS_LEVEL) : usual;
    if (options.chunk_size < 1U << chunk_log)
        options.chunk_size = 1U << chunk_log;
    return options;
}
