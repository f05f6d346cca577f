/* Blocks take turns with the chunks: each chooses whether its chunk uses the base, and copies the
 * chunk or its differences. After the encoder, a warp gives each of the latter its tail. */
#define LCZ_TEAM_THREADS 256
#define LCZ_TEAM_SWIZZLES
#include "codec/base/choice.h"
#include "codec/cuda/base/differences.cuh"
#include "codec/cuda/base/page.cuh"

#include <algorithm>

namespace {

struct chunk_range {
    size_t at;
    uint32_t size;
    const uint8_t *base; /* null where it has none */
};

TEAM_FN chunk_range range_of(const lcz_base_job &job, uint32_t chunk, uint32_t chunk_size) {
    const size_t at = min((size_t)chunk * chunk_size, job.size);
    const uint32_t size = (uint32_t)min(job.size - at, (size_t)chunk_size);
    const int64_t offset = job.base_offset + (int64_t)at;
    const bool has_base = size >= BASE_LEAST_BYTES && lcz_lies_in_base(offset, size, job.base_size);
    return {at, size, has_base ? job.base + offset : nullptr};
}

/* Zeros need no base. */
TEAM_STAGE bool is_unchanged(const uint8_t *src, const uint8_t *base, uint32_t size) {
    uint32_t changed = 0, set = 0;
    STRIDED_FOR (at, TEAM_RANK * LCZ_VECTOR_BYTES, size, TEAM_SIZE * LCZ_VECTOR_BYTES) {
        const uint4 own = lcz_load_vector(src, size, at), old = lcz_load_vector(base, size, at);
        changed |= (own.x ^ old.x) | (own.y ^ old.y) | (own.z ^ old.z) | (own.w ^ old.w);
        set |= own.x | own.y | own.z | own.w;
    }
    return !team_any(changed != 0) && team_any(set != 0);
}

TEAM_STAGE void copy_chunk(uint8_t *to, const uint8_t *from, uint32_t size) {
    lcz_copy(in_global(to), size, in_global(from), size);
}

/* For a warp. `payload` is null where the output has no room. */
TEAM_FN void store_original(lcz_chunk *chunk, const uint8_t *src, uint8_t *payload) {
    uint32_t check = 0;
    WARP_FOR (at, lcz_padded_size(chunk->raw_size)) {
        const uint8_t byte = at < chunk->raw_size ? src[at] : 0;
        check += lcz_payload_term(at / 4, (uint32_t)byte << at % 4 * 8);
        if (payload != nullptr)
            payload[at] = byte;
    }
    chunk->payload_check = warp_sum(check);
    chunk->stored_size = chunk->raw_size;
    chunk->pipeline = LCZ_PIPELINE_STORED;
}

} // namespace

static __global__ void __launch_bounds__(LCZ_CODER_THREADS, BASE_BLOCKS_PER_SM)
    lcz_difference_kernel(const __grid_constant__ lcz_base_job job, uint32_t chunks,
                          uint32_t chunk_size, const __grid_constant__ lcz_xxh3_secret secret) {
    lcz_xxh3_init(secret);
    STRIDED_FOR (chunk, blockIdx.x, chunks, gridDim.x) {
        const chunk_range own = range_of(job, chunk, chunk_size);
        const uint8_t *src = job.src + own.at;
        lcz_base_choice choice = {{}, BASE_UNUSED};
        if (own.base != nullptr)
            choice = choose_base_form(job.views[own.at / LCZ_SPAN_BYTES], src, own.base, own.size);
        const bool uses_base = choice.use == BASE_USED || (choice.use == BASE_IF_EQUAL &&
                                                           is_unchanged(src, own.base, own.size));
        uint64_t hash = 0;
        if (uses_base)
            hash = convert_chunk<false>({src, own.base, job.copy + own.at, own.size, choice.form});
        else
            copy_chunk(job.copy + own.at, src, own.size);
        if (TEAM_RANK == 0) {
            job.notes[chunk] = {hash, choice.form};
            job.tail_bytes[chunk] = (uint8_t)only_if(uses_base, LCZ_BASE_TAIL_BYTES);
        }
    }
}

static __global__ void __launch_bounds__(LCZ_CODER_THREADS)
    lcz_tail_kernel(const __grid_constant__ lcz_base_job job,
                    const __grid_constant__ lcz_encode_job encoding) {
    const uint32_t number = blockIdx.x * TEAM_MOST_WARPS + team_warp();
    if (number >= encoding.chunks_per_buffer || job.tail_bytes[number] == 0)
        return;
    const lcz_buffer &buffer = encoding.buffers.single;
    const lcz_base_note note = job.notes[number];
    const size_t at = (size_t)number * encoding.options.chunk_size;
    const uint64_t offset = encoding.record_offsets[number] +
                            only_if(job.size > encoding.spacing.headless, LCZ_CHUNK_HEADER_BYTES);
    lcz_chunk chunk = encoding.chunks[number];
    warp_sync();
    if (lcz_takes_tail(&chunk)) {
        const lcz_base_tail tail =
            lcz_wrap(&chunk, note.raw_hash, note.form, (uint64_t)job.base_offset + at);
        const uint64_t end = offset + chunk.stored_size,
                       half = lcz_lane() < 8 ? tail.differences_hash : tail.fields;
        if (end <= buffer.dst_capacity && lcz_lane() < LCZ_BASE_TAIL_BYTES)
            buffer.dst[end - LCZ_BASE_TAIL_BYTES + lcz_lane()] =
                (uint8_t)(half >> lcz_lane() % 8 * 8);
    } else {
        const bool fits = offset + lcz_padded_size(chunk.raw_size) <= buffer.dst_capacity;
        store_original(&chunk, job.src + at, fits ? buffer.dst + offset : nullptr);
        chunk.raw_hash = note.raw_hash;
    }
    if (lcz_lane() == 0)
        encoding.chunks[number] = chunk;
}

cudaError_t lcz_encode_with_base(const lcz_base_job &job, const lcz_encode_job &encoding,
                                 cudaStream_t stream) {
    const lcz_coder<lcz_base_job, uint32_t, uint32_t, lcz_xxh3_secret> coder = {
        lcz_difference_kernel, sizeof(base_memory), nullptr};
    const uint32_t chunks = encoding.chunks_per_buffer;
    lcz_grid grid = {};
    LCZ_CUDA_TRY(coder.full_grid(&grid));
    grid.blocks = std::min(grid.blocks, chunks);
    LCZ_CUDA_TRY(lcz_launch_base_views(job, encoding, stream));
    LCZ_CUDA_TRY(lcz_launch(coder.kernel, grid, stream, job, chunks, encoding.options.chunk_size,
                            lcz_xxh3_default_secret()));
    LCZ_CUDA_TRY(lcz_encode_launch(encoding, stream));
    grid = {(uint32_t)lcz_pieces(chunks, TEAM_MOST_WARPS), LCZ_CODER_THREADS, 0};
    return lcz_launch(lcz_tail_kernel, grid, stream, job, encoding);
}

cudaError_t lcz_load_differences() {
    LCZ_CUDA_TRY(lcz_load(lcz_difference_kernel));
    return lcz_load(lcz_tail_kernel);
}
