/* Device-to-device compression: the codec writes the payloads, and one more kernel writes the
 * container around them. All chunks but the last are equal, so a chunk's number gives its frame. */
#include "stream/device/structure.cuh"

#include "codec/cuda/base/differences.cuh"
#include "codec/cuda/primitives/team.cuh"
#include "stream/device/call.cuh"

namespace {

/* A thread takes a chunk. Every frame holds a multiple of this many, so no block straddles two. */
constexpr uint32_t FRAMING_THREADS = 512;

/* The results of one buffer's chunks. */
struct encoded_stream {
    const lcz_chunk *chunks;
    const uint64_t *offsets;
    uint32_t count, chunk_log;
    uint32_t *shares; /* a word for each chunk. A full block leaves its sums in its first three */
};

/* Where a buffer takes several blocks, a second launch closes the frames. */
enum framing_step : uint32_t { FRAME_CHUNKS = 1, FRAME_ENDS = 2 };

/* Chunks `first` to `end`, and where their frame and its index start in the output. */
struct frame {
    uint32_t first, end;
    uint64_t start, index_start;
};

LCZ_DEVICE frame frame_around(const encoded_stream &stream, uint32_t chunk) {
    if (stream.count == 0)
        return {0, 0, 0, LCZ_FRAME_HEADER_BYTES};
    uint32_t per_frame = lcz_chunks_per_frame(stream.chunk_log);
    uint32_t first = chunk / per_frame * per_frame, end = min(first + per_frame, stream.count);
    return {first, end, stream.offsets[first] - LCZ_FRAME_HEADER_BYTES,
            stream.offsets[end - 1] + lcz_chunk_record_size(&stream.chunks[end - 1])};
}

LCZ_DEVICE uint64_t frame_end(const frame &frame) {
    return frame.index_start + lcz_frame_tail_size(frame.end - frame.first);
}

LCZ_DEVICE uint64_t position_of(const encoded_stream &stream, uint32_t chunk) {
    return (uint64_t)chunk << stream.chunk_log;
}

LCZ_DEVICE uint32_t tag_of(const encoded_stream &stream) {
    return stream.count > 0 ? lcz_stream_tag(stream.chunks[0].raw_hash) : 0;
}

LCZ_DEVICE lcz_index_entry entry_of(const encoded_stream &stream, const frame &frame,
                                    uint32_t chunk) {
    return {(chunk - frame.first) << stream.chunk_log,
            (uint32_t)(stream.offsets[chunk] - frame.start)};
}

LCZ_DEVICE void write_chunk(uint8_t *dst, const encoded_stream &stream, const frame &frame,
                            uint32_t chunk) {
    lcz_chunk_header header = {stream.chunks[chunk], position_of(stream, chunk), tag_of(stream)};
    lcz_structure<LCZ_CHUNK_HEADER_BYTES> structure;
    lcz_chunk_header_write(structure.bytes, &header);
    lcz_index_entry entry = entry_of(stream, frame, chunk);
    structure.store(dst + frame.start + entry.record_offset);
    lcz_index_entry_write(dst + frame.index_start, chunk - frame.first, entry);
}

/* The footer's sums over the block's own chunks, from `first` on, and over the shares that the
 * blocks before it have left, if it `gathers`. */
LCZ_DEVICE lcz_footer sum_up(const encoded_stream &stream, const frame &frame, uint32_t first,
                             bool gathers) {
    const uint32_t chunk = first + threadIdx.x;
    lcz_footer footer = {};
    uint64_t digest = 0;
    if (chunk < frame.end) {
        digest = lcz_digest_term(stream.chunks[chunk].raw_hash, position_of(stream, chunk));
        footer.index_check = lcz_index_term(chunk - frame.first, entry_of(stream, frame, chunk));
    }
    STRIDED_FOR (other, threadIdx.x * blockDim.x, only_if(gathers, first),
                 blockDim.x * blockDim.x) {
        digest += (uint64_t)stream.shares[other + 1] << 32 | stream.shares[other];
        footer.index_check += only_if(other >= frame.first, stream.shares[other + 2]);
    }
    (void)team_advance(&footer.digest, digest);
    team_sums(&footer.index_check, 1);
    return footer;
}

/* For one thread. `footer` has its sums. */
LCZ_DEVICE void close_frame(const lcz_buffer &buffer, const encoded_stream &stream,
                            const frame &frame, lcz_footer footer) {
    footer.position = position_of(stream, frame.first);
    footer.frame_size = (uint32_t)(frame_end(frame) - frame.start);
    footer.continues = frame.first > 0;
    footer.continued = frame.end < stream.count;
    footer.raw_size =
        (uint32_t)((footer.continued ? position_of(stream, frame.end) : buffer.src_size) -
                   footer.position);
    footer.chunks = frame.end - frame.first;
    footer.tag = tag_of(stream);
    footer.number = (uint16_t)(frame.first / lcz_chunks_per_frame(stream.chunk_log));

    lcz_frame_header header = {stream.chunk_log, footer.continues, true};
    lcz_structure<LCZ_FRAME_HEADER_BYTES> opening;
    lcz_frame_header_write(opening.bytes, &header);
    opening.store(buffer.dst + frame.start);
    lcz_index_outline_write(buffer.dst + frame.index_start, footer.chunks, 0);
    lcz_structure<LCZ_FOOTER_BYTES> closing;
    lcz_footer_write(closing.bytes, &footer);
    closing.store(buffer.dst + frame_end(frame) - LCZ_FOOTER_BYTES);
}

/* For one thread. */
LCZ_DEVICE void write_short_form(uint8_t *dst, const lcz_chunk &chunk) {
    lcz_structure<LCZ_SHORT_HEAD_BYTES> opening;
    lcz_short_head_write(opening.bytes, &chunk);
    opening.store(dst);
    lcz_structure<LCZ_SHORT_TAIL_BYTES> closing;
    lcz_short_tail_write(closing.bytes, &chunk);
    closing.store(dst + lcz_short_tail_offset(&chunk));
}

} // namespace

static __global__ void __launch_bounds__(FRAMING_THREADS)
    lcz_framing_kernel(const __grid_constant__ lcz_encode_job job, uint32_t blocks_per_buffer,
                       uint32_t steps, lcz_cuda_result *results,
                       const __grid_constant__ lcz_xxh3_secret secret) {
    uint32_t index = blockIdx.x / blocks_per_buffer;
    uint32_t first = blockIdx.x % blocks_per_buffer * blockDim.x;
    lcz_buffer buffer = lcz_buffer_at(job.buffers, index);
    bool reports = first == 0 && threadIdx.x == 0;
    if (buffer.src_size > job.max_size) {
        if (reports)
            results[index] = {0, 0, LCZ_ERROR_ARGUMENT, 0};
        return;
    }
    uint32_t ticket = index * job.chunks_per_buffer, chunk_size = job.options.chunk_size;
    encoded_stream stream = {job.chunks + ticket, job.record_offsets + ticket,
                             (uint32_t)lcz_pieces(buffer.src_size, chunk_size),
                             lcz_chunk_log(chunk_size), job.record_sizes + ticket};
    if (first > 0 && first >= stream.count)
        return;
    frame own = frame_around(stream, first);
    const bool is_short = lcz_takes_short_form(buffer.src_size, chunk_size);
    uint64_t size = is_short ? lcz_short_size(stream.chunks)
                             : frame_end(frame_around(stream, stream.count - 1));
    if (reports)
        results[index] = {size, 0, size <= buffer.dst_capacity ? LCZ_OK : LCZ_ERROR_OUTPUT_FULL, 0};
    if (size > buffer.dst_capacity)
        return;
    lcz_xxh3_init(secret);
    if (is_short) {
        if (reports)
            write_short_form(buffer.dst, stream.chunks[0]);
        return;
    }
    if (steps & FRAME_CHUNKS && first + threadIdx.x < own.end)
        write_chunk(buffer.dst, stream, own, first + threadIdx.x);
    const bool closes = steps & FRAME_ENDS;
    const bool has_later_blocks = first + blockDim.x < stream.count;
    if (closes ? first + blockDim.x < own.end : !has_later_blocks)
        return;
    const lcz_footer sums = sum_up(stream, own, first, closes);
    if (threadIdx.x == 0 && closes)
        close_frame(buffer, stream, own, sums);
    if (threadIdx.x < 3 && !closes)
        stream.shares[first + threadIdx.x] =
            threadIdx.x < 2 ? (uint32_t)(sums.digest >> 32 * threadIdx.x) : sums.index_check;
}

static lcz_encode_job job_for(const lcz_context *context, const lcz_buffer_list &buffers,
                              size_t max_size) {
    lcz_encode_job job = {};
    job.options = lcz_context_codec_options(context);
    job.buffers = buffers;
    job.max_size = max_size;
    uint32_t per_frame = lcz_chunks_per_frame(lcz_chunk_log(job.options.chunk_size));
    job.spacing = {LCZ_FRAME_HEADER_BYTES, lcz_frame_tail_size(per_frame) + LCZ_FRAME_HEADER_BYTES,
                   lowest_bit(per_frame),
                   std::min<uint32_t>(LCZ_SHORT_MAX_BYTES, job.options.chunk_size)};
    return job;
}

/* `base` may be null. */
static cudaError_t launch(const lcz_encode_job &job, const lcz_base_job *base,
                          lcz_cuda_result *results, cudaStream_t stream) {
    LCZ_CUDA_TRY(base != nullptr ? lcz_encode_with_base(*base, job, stream)
                                 : lcz_encode_launch(job, stream));
    uint32_t threads = job.chunks_per_buffer <= 64 ? 64 : FRAMING_THREADS;
    uint32_t blocks_per_buffer = std::max(1U, (uint32_t)lcz_pieces(job.chunks_per_buffer, threads));
    auto take = [&](uint32_t steps) {
        return lcz_launch(lcz_framing_kernel, {job.buffers.count * blocks_per_buffer, threads, 0},
                          stream, job, blocks_per_buffer, steps, results,
                          lcz_xxh3_default_secret());
    };
    if (blocks_per_buffer == 1)
        return take(FRAME_CHUNKS | FRAME_ENDS);
    LCZ_CUDA_TRY(take(FRAME_CHUNKS));
    return take(FRAME_ENDS);
}

static lcz_status compress(lcz_encode_job job, lcz_base_job *base, lcz_cuda_result *results,
                           lcz_cuda_workspace workspace, void *stream) {
    if (!lcz_call_is_valid(job.buffers, results, workspace) || !lcz_encode_in_range(job))
        return LCZ_ERROR_ARGUMENT;
    if (job.buffers.count == 0)
        return LCZ_OK;
    lcz_arena arena(workspace.data, workspace.size);
    if (base != nullptr)
        lcz_base_lay_out(base, &job, &arena);
    if (!lcz_encode_prepare(&job, arena))
        return LCZ_ERROR_MEMORY;
    return lcz_status_of(launch(job, base, results, (cudaStream_t)stream));
}

lcz_status lcz_cuda_compress_workspace_size(const lcz_context *context, size_t count,
                                            size_t max_size, size_t *size) {
    lcz_encode_job job = job_for(context, lcz_buffer_table(nullptr, count), max_size);
    if (size == nullptr || count > LCZ_MAX_BUFFERS || !lcz_encode_in_range(job))
        return LCZ_ERROR_ARGUMENT;
    return lcz_status_of(lcz_encode_workspace_bytes(job, size));
}

lcz_status lcz_cuda_compress(const lcz_context *context, const void *src, size_t src_size,
                             void *dst, size_t dst_capacity, lcz_cuda_result *result,
                             lcz_cuda_workspace workspace, void *stream) {
    lcz_buffer_list buffers = lcz_single_buffer(src, src_size, dst, dst_capacity);
    return compress(job_for(context, buffers, src_size), nullptr, result, workspace, stream);
}

lcz_status lcz_cuda_compress_with_base_workspace_size(const lcz_context *context, size_t src_size,
                                                      size_t *size) {
    const lcz_status status = lcz_cuda_compress_workspace_size(context, 1, src_size, size);
    lcz_encode_job job =
        job_for(context, lcz_single_buffer(nullptr, src_size, nullptr, 0), src_size);
    lcz_base_job base = {};
    lcz_arena arena;
    lcz_base_lay_out(&base, &job, &arena);
    if (status == LCZ_OK)
        *size += arena.used();
    return status;
}

lcz_status lcz_cuda_compress_with_base(const lcz_context *context, lcz_cuda_base base,
                                       const void *src, size_t src_size, void *dst,
                                       size_t dst_capacity, lcz_cuda_result *result,
                                       lcz_cuda_workspace workspace, void *stream) {
    if (base.data == nullptr && base.size > 0)
        return LCZ_ERROR_ARGUMENT;
    lcz_base_job job = {};
    job.base = (const uint8_t *)base.data;
    job.base_size = base.size;
    (void)lcz_get(context, LCZ_PARAM_BASE_OFFSET, &job.base_offset); /* 0 without a context */
    const lcz_buffer_list buffers = lcz_single_buffer(src, src_size, dst, dst_capacity);
    return compress(job_for(context, buffers, src_size), src_size > 0 ? &job : nullptr, result,
                    workspace, stream);
}

lcz_status lcz_cuda_compress_batch(const lcz_context *context, const lcz_cuda_buffer *buffers,
                                   size_t count, size_t max_size, lcz_cuda_result *results,
                                   lcz_cuda_workspace workspace, void *stream) {
    if (buffers == nullptr && count > 0)
        return LCZ_ERROR_ARGUMENT;
    return compress(job_for(context, lcz_buffer_table(buffers, count), max_size), nullptr, results,
                    workspace, stream);
}

cudaError_t lcz_load_framing() {
    return lcz_load(lcz_framing_kernel);
}
