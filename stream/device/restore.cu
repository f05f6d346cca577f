/* The decoders know nothing of a base: they get the differences as an ordinary chunk, and the
 * container still says what that chunk was. */
#define LCZ_TEAM_THREADS 256
#define LCZ_TEAM_SWIZZLES
#include "stream/device/structure.cuh"

#include "codec/cuda/base/page.cuh"
#include "stream/device/restore.cuh"

#include <algorithm>

namespace {

/* After a refusal the items may overlap, and the call has failed anyway. */
LCZ_DEVICE uint32_t sound_items(const lcz_locate_job &job) {
    const lcz_decode_queue &queue = *job.queue;
    return queue.count <= job.capacity && !queue.has_refusal && !queue.starved
               ? (uint32_t)queue.count
               : 0;
}

LCZ_DEVICE lcz_base_tail tail_at(const uint8_t *bytes) {
    return {load_loose_8(bytes), load_loose_8(bytes + 8)};
}

struct restoration {
    base_page chunk; /* `left` is 0 if there is nothing to do */
    uint64_t raw_hash, offset;
};

/* For a record that has passed its checks. */
LCZ_DEVICE lcz_chunk chunk_in_container(const uint8_t *record, const uint8_t *payload) {
    lcz_chunk_header header;
    if (payload == record + LCZ_SHORT_HEAD_BYTES) {
        (void)lcz_short_head_read(record, &header.chunk);
        (void)lcz_short_tail_read(record + lcz_short_tail_offset(&header.chunk), &header.chunk);
    } else {
        (void)lcz_chunk_header_read(record, LCZ_CHUNK_LOG_MAX, &header);
    }
    return header.chunk;
}

LCZ_DEVICE restoration restoration_of(const lcz_locate_job &job, const lcz_decode_item &item,
                                      lcz_cuda_base base) {
    const uint8_t *record = job.buffers.single.src + item.offset;
    const uint8_t *end = item.payload + item.chunk.stored_size;
    const lcz_chunk chunk = chunk_in_container(record, item.payload);
    if (item.chunk.pipeline == LCZ_PIPELINE_BASED || chunk.pipeline != LCZ_PIPELINE_BASED)
        return {};
    const lcz_base_tail tail = tail_at(end);
    if (lcz_tail_offset(tail) + item.chunk.raw_size > base.size) {
        lcz_failure_note(item.failure, item.offset, LCZ_VERDICT_WRONG_BASE);
        return {};
    }
    return {{item.dst, (const uint8_t *)base.data + lcz_tail_offset(tail), item.dst,
             item.chunk.raw_size, lcz_tail_form(tail)},
            chunk.raw_hash,
            item.offset};
}

} // namespace

/* An item with a bad tail stays as it is. Of the causes for one chunk the lowest counts, so a
 * failed payload check comes before this one's, as on the host. */
static __global__ void __launch_bounds__(LCZ_CODER_THREADS)
    lcz_unwrap_kernel(const __grid_constant__ lcz_locate_job job) {
    STRIDED_FOR (i, blockIdx.x * TEAM_SIZE + TEAM_RANK, sound_items(job), gridDim.x * TEAM_SIZE) {
        lcz_decode_item &item = lcz_decode_items(job.queue)[i];
        if (item.chunk.pipeline != LCZ_PIPELINE_BASED)
            continue;
        const uint8_t *end = item.payload + item.chunk.stored_size;
        const lcz_verdict verdict =
            lcz_has_tail(&item.chunk) ? lcz_unwrap(&item.chunk, tail_at(end - LCZ_BASE_TAIL_BYTES))
                                      : LCZ_VERDICT_MALFORMED;
        if (verdict != LCZ_VERDICT_GOOD)
            lcz_failure_note(item.failure, item.offset, verdict);
    }
}

/* A warp looks up a block's next chunks all at once, as each takes three loads in a row. */
static __global__ void __launch_bounds__(LCZ_CODER_THREADS, BASE_BLOCKS_PER_SM)
    lcz_restore_kernel(const __grid_constant__ lcz_locate_job job, lcz_cuda_base base,
                       const __grid_constant__ lcz_xxh3_secret secret) {
    __shared__ restoration ahead[LCZ_LANES];
    const uint32_t count = sound_items(job);
    lcz_xxh3_init(secret);
    STRIDED_FOR (first, blockIdx.x, count, LCZ_LANES * gridDim.x) {
        const uint32_t number = first + TEAM_RANK * gridDim.x;
        team_sync();
        if (TEAM_RANK < LCZ_LANES)
            ahead[TEAM_RANK] = number < count
                                   ? restoration_of(job, lcz_decode_items(job.queue)[number], base)
                                   : restoration{};
        team_sync();
        STRIDED_FOR (i, 0, LCZ_LANES, 1) {
            const uint64_t hash = convert_chunk<true>(ahead[i].chunk);
            if (TEAM_RANK == 0 && hash != ahead[i].raw_hash)
                lcz_failure_note(&job.accounts->failure, ahead[i].offset, LCZ_VERDICT_WRONG_BASE);
        }
    }
}

cudaError_t lcz_launch_unwrap(const lcz_locate_job &job, cudaStream_t stream) {
    const size_t blocks = job.buffers.single.dst_capacity / LCZ_PAGE_BYTES / LCZ_CODER_THREADS + 1;
    return lcz_launch(lcz_unwrap_kernel,
                      {(uint32_t)std::min<size_t>(blocks, 1024), LCZ_CODER_THREADS, 0}, stream,
                      job);
}

cudaError_t lcz_launch_restore(const lcz_locate_job &job, lcz_cuda_base base, cudaStream_t stream) {
    const lcz_coder<lcz_locate_job, lcz_cuda_base, lcz_xxh3_secret> coder = {
        lcz_restore_kernel, sizeof(base_memory), nullptr};
    lcz_grid grid = {};
    LCZ_CUDA_TRY(coder.full_grid(&grid));
    return lcz_launch(coder.kernel, grid, stream, job, base, lcz_xxh3_default_secret());
}

cudaError_t lcz_load_restore() {
    LCZ_CUDA_TRY(lcz_load(lcz_unwrap_kernel));
    return lcz_load(lcz_restore_kernel);
}
