/* The kernels that fill the decoding queue. For whole streams, every thread walks the footers by
 * itself, twice: first for the totals, then to take its share of each frame's chunks. No block
 * waits for another, and the memory does not grow with the number of frames. */
#include "stream/device/first_flaw.cuh"

#include "stream/device/locate.cuh"

#include <algorithm>

namespace {

constexpr uint32_t LOCATE_THREADS = 128;

/* One thread's part in checking one buffer. */
struct inspector {
    lcz_buffer buffer;
    lcz_buffer_account *account;
    uint32_t rank, threads;    /* among those that share the buffer */
    lcz_frame_balance balance; /* its share of the current frame's */
    uint32_t max_raw_size;
};

/* The threads that check one frame: all of the buffer's, or one block. */
struct frame_crew {
    uint32_t rank, threads;   /* no threads where the frame is another block's */
    lcz_shared_frame *shared; /* null for one block */
    uint64_t footer_offset;
};

LCZ_DEVICE void refuse(lcz_buffer_account *account, lcz_finding finding) {
    lcz_failure_note(&account->failure, finding.offset, LCZ_CAUSE_REFUSAL + finding.status);
}

LCZ_DEVICE const uint8_t *index_of(const inspector &self, const lcz_device_frame &frame) {
    return self.buffer.src + frame.start + lcz_footer_index_offset(&frame.footer);
}

/* Where chunk `number` starts; after the last, where the index does. */
LCZ_DEVICE lcz_index_entry boundary(const inspector &self, const lcz_device_frame &frame,
                                    uint32_t number) {
    if (number == frame.footer.chunks)
        return {frame.footer.raw_size, lcz_footer_index_offset(&frame.footer)};
    return lcz_index_entry_read(index_of(self, frame), number);
}

/* Finds a skippable record's entry by bisection. If that finds all entries, they are in order. */
LCZ_DEVICE bool count_skippable(inspector &self, const lcz_device_frame &frame,
                                lcz_index_entry place) {
    uint32_t low = frame.footer.chunks, high = low + frame.footer.skippables;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        lcz_index_entry entry = lcz_index_entry_read(index_of(self, frame), middle);
        if (entry.record_offset == place.record_offset) {
            self.balance.index_check += lcz_index_term(middle, entry);
            self.balance.skippables++;
            return entry.raw_offset == place.raw_offset;
        }
        if (entry.record_offset < place.record_offset)
            low = middle + 1;
        else
            high = middle;
    }
    return false;
}

/* Only listed skippable records may stand between `from` and chunk `number`. */
LCZ_DEVICE bool check_gap(inspector &self, const lcz_device_frame &frame, lcz_index_entry from,
                          uint32_t number) {
    lcz_index_entry to = boundary(self, frame, number);
    if (to.raw_offset != from.raw_offset ||
        to.record_offset > lcz_footer_index_offset(&frame.footer))
        return false;
    while (from.record_offset < to.record_offset) {
        uint32_t size = lcz_check_skippable(self.buffer.src + frame.start + from.record_offset,
                                            to.record_offset - from.record_offset);
        if (size == 0 || !count_skippable(self, frame, from))
            return false;
        from.record_offset += size;
    }
    return from.record_offset == to.record_offset;
}

/* Checks chunk `number` and the gap after it. `dst` is where the frame's bytes go. */
LCZ_DEVICE lcz_finding check_chunk(inspector &self, const lcz_device_frame &frame, uint32_t number,
                                   uint8_t *dst, lcz_decode_item *item) {
    const lcz_footer &footer = frame.footer;
    uint32_t records_end = lcz_footer_index_offset(&footer);
    lcz_finding bad_index = {LCZ_ERROR_CORRUPT, frame.start + records_end};
    lcz_index_entry entry = boundary(self, frame, number);
    if ((uint64_t)entry.record_offset + LCZ_CHUNK_HEADER_BYTES > records_end)
        return bad_index;
    uint64_t offset = frame.start + entry.record_offset;
    lcz_structure<LCZ_CHUNK_HEADER_BYTES> structure;
    lcz_chunk_header header;
    lcz_flaw flaw = lcz_chunk_header_read(structure.load(self.buffer.src + offset),
                                          frame.header.chunk_log, &header);
    if (flaw != LCZ_FLAW_NONE)
        return {lcz_status_of_flaw(flaw), offset};
    const lcz_chunk &chunk = header.chunk;
    uint64_t raw_end = (uint64_t)entry.raw_offset + chunk.raw_size;
    uint64_t record_end = (uint64_t)entry.record_offset + lcz_chunk_record_size(&chunk);
    if (raw_end > footer.raw_size || record_end > records_end ||
        header.position != footer.position + entry.raw_offset || header.tag != footer.tag ||
        (header.position == 0 && header.tag != lcz_stream_tag(chunk.raw_hash)) ||
        (frame.header.gpu_decodable && lcz_pipeline_needs_host(chunk.pipeline)))
        return {LCZ_ERROR_CORRUPT, offset};
    if (!check_gap(self, frame, {(uint32_t)raw_end, (uint32_t)record_end}, number + 1))
        return {LCZ_ERROR_CORRUPT, frame.start + record_end};
    self.balance.digest += lcz_digest_term(chunk.raw_hash, header.position);
    self.balance.index_check += lcz_index_term(number, entry);
    self.max_raw_size = max(self.max_raw_size, lcz_queued_size(&chunk));
    *item = {chunk, self.buffer.src + offset + LCZ_CHUNK_HEADER_BYTES, dst + entry.raw_offset,
             &self.account->failure, offset};
    return {LCZ_OK, 0};
}

/* One thread checks what no chunk's thread covers, and enters the footer's claims. */
LCZ_DEVICE void check_outline(inspector &self, const lcz_device_frame &frame) {
    const lcz_footer &footer = frame.footer;
    if (!lcz_index_outline_matches(index_of(self, frame), footer.chunks, footer.skippables))
        refuse(self.account, {LCZ_ERROR_CORRUPT, frame.start + lcz_footer_index_offset(&footer)});
    if (!check_gap(self, frame, {0, LCZ_FRAME_HEADER_BYTES}, 0))
        refuse(self.account, {LCZ_ERROR_CORRUPT, frame.start + LCZ_FRAME_HEADER_BYTES});
    self.balance.digest -= footer.digest;
    self.balance.index_check -= footer.index_check;
    self.balance.skippables -= footer.skippables;
}

/* Deals a buffer's frames to its blocks. Each thread has a copy, and all deal alike. */
struct frame_dealer {
    lcz_shared_frame *shared_frames;
    uint32_t shared, unshared;
};

LCZ_DEVICE frame_crew deal(frame_dealer &dealer, const inspector &self,
                           const lcz_device_frame &frame) {
    uint64_t footer_offset = frame.start + frame.footer.frame_size - LCZ_FOOTER_BYTES;
    uint32_t blocks = self.threads / LOCATE_THREADS;
    if (blocks > 1 && frame.footer.chunks > LOCATE_THREADS && dealer.shared < LCZ_MAX_SHARED_FRAMES)
        return {self.rank, self.threads, &dealer.shared_frames[dealer.shared++], footer_offset};
    bool is_ours = dealer.unshared++ % blocks == self.rank / LOCATE_THREADS;
    return {threadIdx.x, is_ours ? LOCATE_THREADS : 0, nullptr, footer_offset};
}

LCZ_DEVICE void add_shares(lcz_frame_balance *total, const lcz_frame_balance &share) {
    uint64_t digest =
        lcz_lanes_reduce((uint64_t)share.digest, [](uint64_t a, uint64_t b) { return a + b; });
    uint32_t index_check = warp_sum(share.index_check);
    uint32_t skippables = warp_sum(share.skippables);
    if (lcz_lane() != 0)
        return;
    atomicAdd(&total->digest, (unsigned long long)digest);
    atomicAdd(&total->index_check, index_check);
    atomicAdd(&total->skippables, skippables);
}

/* Ends a frame's check. Its footer's digest goes on from `earlier_digest`. */
LCZ_DEVICE void settle(inspector &self, const frame_crew &crew, uint64_t earlier_digest) {
    __shared__ lcz_frame_balance total;
    if (crew.threads == 0)
        return;
    if (crew.rank == 0)
        self.balance.digest += earlier_digest;
    if (crew.shared != nullptr) {
        add_shares(&crew.shared->balance, self.balance);
        if (crew.rank == 0)
            crew.shared->footer_offset = crew.footer_offset;
    } else {
        if (crew.rank == 0)
            total = {};
        __syncthreads();
        add_shares(&total, self.balance);
        __syncthreads();
        if (crew.rank == 0 && !lcz_is_settled(total))
            refuse(self.account, {LCZ_ERROR_CORRUPT, crew.footer_offset});
    }
    self.balance = {};
}

/* The second walk. `items_end` and `dst_end` are where the last frame's items and bytes end. */
LCZ_DEVICE void queue_chunks(inspector &self, const lcz_locate_job &job, lcz_decode_item *items_end,
                             uint8_t *dst_end) {
    frame_dealer dealer = {job.shared_frames, 0, 0};
    frame_crew crew = {};
    auto on_frame = [&](const lcz_device_frame &frame) {
        /* The frame after this one has waited for this digest. */
        settle(self, crew, frame.footer.continued ? frame.footer.digest : 0);
        crew = deal(dealer, self, frame);
        items_end -= frame.footer.chunks;
        dst_end -= frame.footer.raw_size;
        if (crew.threads == 0)
            return;
        if (crew.rank == crew.threads - 1)
            check_outline(self, frame);
        for (uint32_t i = crew.rank; i < frame.footer.chunks; i += crew.threads) {
            lcz_decode_item item = {};
            lcz_finding finding = check_chunk(self, frame, i, dst_end, &item);
            if (finding.status != LCZ_OK) {
                refuse(self.account, finding);
                job.queue->has_refusal = 1;
            }
            items_end[i] = item;
        }
    };
    auto on_short = [&](uint64_t start, const lcz_chunk &chunk) {
        items_end--;
        dst_end -= chunk.raw_size;
        self.max_raw_size = max(self.max_raw_size, lcz_queued_size(&chunk));
        if (self.rank == 0)
            *items_end = {chunk, self.buffer.src + start + LCZ_SHORT_HEAD_BYTES, dst_end,
                          &self.account->failure, start};
    };
    auto on_skippable = [&](uint64_t start, uint32_t size) {
        if (self.rank == 0 && lcz_check_skippable(self.buffer.src + start, size) != size)
            refuse(self.account, {LCZ_ERROR_CORRUPT, start});
    };
    lcz_walk_frames(self.buffer.src, self.buffer.src_size, on_frame, on_short, on_skippable);
    settle(self, crew, 0);
    if (self.rank == 0)
        self.account->shared_frames = dealer.shared;
}

LCZ_DEVICE lcz_status read_record(const lcz_buffer &buffer, lcz_chunk *chunk) {
    if (buffer.src_size < LCZ_CHUNK_HEADER_BYTES)
        return LCZ_ERROR_TRUNCATED;
    lcz_structure<LCZ_CHUNK_HEADER_BYTES> structure;
    lcz_chunk_header header;
    lcz_flaw flaw = lcz_chunk_header_read(structure.load(buffer.src), LCZ_CHUNK_LOG_MAX, &header);
    *chunk = header.chunk;
    if (flaw != LCZ_FLAW_NONE)
        return lcz_status_of_flaw(flaw);
    return lcz_chunk_record_size(chunk) > buffer.src_size ? LCZ_ERROR_TRUNCATED : LCZ_OK;
}

LCZ_DEVICE lcz_status locate_chunk(const lcz_buffer &buffer, lcz_buffer_account *account,
                                   lcz_decode_item *item) {
    const bool is_short = buffer.src_size >= LCZ_SHORT_HEAD_BYTES && lcz_is_short_head(buffer.src);
    lcz_chunk chunk;
    if (const lcz_status status = is_short
                                      ? lcz_read_short_form(buffer.src, buffer.src_size, &chunk)
                                      : read_record(buffer, &chunk))
        return status;
    account->raw_size = chunk.raw_size;
    if (chunk.raw_size > buffer.dst_capacity)
        return LCZ_ERROR_OUTPUT_FULL;
    const uint32_t head =
        is_short ? (uint32_t)LCZ_SHORT_HEAD_BYTES : (uint32_t)LCZ_CHUNK_HEADER_BYTES;
    *item = {chunk, buffer.src + head, buffer.dst, &account->failure, 0};
    return LCZ_OK;
}

} // namespace

/* Several blocks share a buffer only when it is the only one, whose items start the queue. A lone
 * block clears the job's memory itself, which saves a small input a step. */
static __global__ void __launch_bounds__(LOCATE_THREADS)
    lcz_locate_streams_kernel(const __grid_constant__ lcz_locate_job job,
                              const __grid_constant__ lcz_xxh3_secret secret) {
    __shared__ uint64_t first_item;
    if (gridDim.x == 1 && threadIdx.x == 0) {
        job.accounts[0] = {};
        *job.queue = {};
    }
    lcz_xxh3_init(secret);
    uint32_t parts = gridDim.x / job.buffers.count, index = blockIdx.x / parts;
    inspector self = {};
    self.buffer = lcz_buffer_at(job.buffers, index);
    self.account = &job.accounts[index];
    self.rank = blockIdx.x % parts * blockDim.x + threadIdx.x;
    self.threads = parts * blockDim.x;

    uint64_t raw_size = 0, chunks = 0;
    auto add_short = [&](uint64_t, const lcz_chunk &chunk) {
        raw_size += chunk.raw_size;
        chunks++;
    };
    auto add_up = [&](const lcz_device_frame &frame) {
        raw_size += frame.footer.raw_size;
        chunks += frame.footer.chunks;
    };
    lcz_finding finding = lcz_walk_frames(self.buffer.src, self.buffer.src_size, add_up, add_short,
                                          [](uint64_t, uint32_t) {});
    if (finding.status == LCZ_OK && raw_size > self.buffer.dst_capacity)
        finding = {LCZ_ERROR_OUTPUT_FULL, 0};
    if (threadIdx.x == 0)
        first_item = 0;
    if (self.rank == 0) {
        self.account->raw_size = raw_size;
        if (finding.status == LCZ_OK && job.buffers.count == 1)
            job.queue->count = chunks;
        else if (finding.status == LCZ_OK)
            first_item = atomicAdd(&job.queue->count, (unsigned long long)chunks);
        else if (finding.status == LCZ_ERROR_OUTPUT_FULL)
            refuse(self.account, finding);
        else
            refuse(self.account, lcz_first_flaw(self.buffer.src, self.buffer.src_size, finding));
    }
    __syncthreads();
    if (finding.status != LCZ_OK || first_item + chunks > job.capacity)
        return;
    queue_chunks(self, job, lcz_decode_items(job.queue) + first_item + chunks,
                 self.buffer.dst + raw_size);
    uint32_t max_raw_size = warp_max(self.max_raw_size);
    if (lcz_lane() == 0)
        atomicMax(&job.queue->max_raw_size, max_raw_size);
}

static __global__ void __launch_bounds__(LOCATE_THREADS)
    lcz_locate_chunks_kernel(const __grid_constant__ lcz_locate_job job,
                             const __grid_constant__ lcz_xxh3_secret secret) {
    lcz_xxh3_init(secret);
    uint32_t index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index == 0)
        job.queue->count = job.buffers.count;
    if (index >= job.buffers.count || job.buffers.count > job.capacity)
        return;
    lcz_decode_item item = {};
    lcz_status status = locate_chunk(job.buffers.table[index], &job.accounts[index], &item);
    if (status != LCZ_OK)
        refuse(&job.accounts[index], {status, 0});
    lcz_decode_items(job.queue)[index] = item;
    atomicMax(&job.queue->max_raw_size, lcz_queued_size(&item.chunk));
}

static cudaError_t clear(const lcz_locate_job &job, cudaStream_t stream) {
    const size_t size = (size_t)((uint8_t *)(job.queue + 1) - (uint8_t *)job.accounts);
    return cudaMemsetAsync(job.accounts, 0, size, stream);
}

cudaError_t lcz_launch_locate_streams(const lcz_locate_job &job, cudaStream_t stream) {
    /* Enough for a thread per chunk at the default size, up to the most that a frame holds. */
    size_t parts = job.buffers.single.dst_capacity / LCZ_PAGE_BYTES / LOCATE_THREADS + 1;
    parts = std::min<size_t>(parts, LCZ_FRAME_MAX_CHUNKS / LOCATE_THREADS);
    lcz_grid grid = {job.buffers.count * (uint32_t)parts, LOCATE_THREADS, 0};
    if (grid.blocks > 1)
        LCZ_CUDA_TRY(clear(job, stream));
    return lcz_launch(lcz_locate_streams_kernel, grid, stream, job, lcz_xxh3_default_secret());
}

cudaError_t lcz_launch_locate_chunks(const lcz_locate_job &job, cudaStream_t stream) {
    lcz_grid grid = {(uint32_t)lcz_pieces(job.buffers.count, LOCATE_THREADS), LOCATE_THREADS, 0};
    LCZ_CUDA_TRY(clear(job, stream));
    return lcz_launch(lcz_locate_chunks_kernel, grid, stream, job, lcz_xxh3_default_secret());
}

cudaError_t lcz_load_locate() {
    LCZ_CUDA_TRY(lcz_load(lcz_locate_streams_kernel));
    return lcz_load(lcz_locate_chunks_kernel);
}
