/* Decodes the chunks in a queue, except those of the general family. Each turn of a block is:
 *   1. check the payload, while three warps read its first headers, finish the previous hash, and
 *      fetch the next chunk;
 *   2. decode a page on chip;
 *   3. store it, and sum its hash on the way.
 * A chunk of several pages repeats the last two steps. */
#define LCZ_TEAM_THREADS 256
#define LCZ_TEAM_SWIZZLES
#include "codec/cuda/resident/field_decode.cuh"

namespace {

enum : uint32_t { READING_WARP, HASHING_WARP, FETCHING_WARP, CHECKING_WARPS };

/* For one warp. */
TEAM_STAGE void conclude(const lcz_decode_item *item, lcz_verdict verdict) {
    team_state_is_shared(item);
    const uint32_t size = item->chunk.raw_size;
    if (verdict == LCZ_VERDICT_GOOD && size &&
        lcz_hash_chain(&on_chip()->hash, item->dst, (size - 1) & ~(LCZ_PAGE_BYTES - 1U), size) !=
            item->chunk.raw_hash)
        verdict = LCZ_VERDICT_CHECKSUM;
    if (lcz_lane() == 0)
        lcz_note_verdict(*item, verdict);
}

TEAM_FN uint32_t turn_after(uint32_t turn) {
    return turn == 2 ? 0 : turn + 1;
}

/* For one warp. */
TEAM_STAGE void fetch(uint32_t turn) {
    auto &next = decoder()->turns[turn];
    lcz_next_item(&decoder()->reader, &next.item);
    if (lcz_lane() == 0)
        next.check = 0;
    lcz_prefetch(next.item.payload, only_if(next.item.chunk.raw_size, next.item.chunk.stored_size));
}

/* For a chunk that is not whole pages. */
TEAM_STAGE lcz_verdict judge_unpaged(const lcz_chunk *chunk) {
    if (chunk->pipeline == LCZ_PIPELINE_BASED)
        return LCZ_VERDICT_NO_BASE;
    if (lcz_pipeline_family(chunk->pipeline) != LCZ_FAMILY_RESIDENT)
        return lcz_pipeline_needs_host(chunk->pipeline) ? LCZ_VERDICT_HOST_ONLY
                                                        : LCZ_VERDICT_UNSUPPORTED;
    return chunk->pipeline != LCZ_PIPELINE_PAGES &&
                   chunk->stored_size ==
                       only_if(chunk->pipeline == LCZ_PIPELINE_STORED, chunk->raw_size)
               ? LCZ_VERDICT_GOOD
               : LCZ_VERDICT_MALFORMED;
}

/* Step 1. `previous` is the verdict so far on the chunk before. Returns that on this one. */
TEAM_FN lcz_verdict open_chunk(uint32_t turn, lcz_verdict previous) {
    page_decoder *self = decoder();
    auto &current = self->turns[turn];
    const lcz_chunk &chunk = current.item.chunk;
    const uint8_t *payload = lcz_aligned_payload(self->reader, current.item);
    const uint32_t warp = team_warp();
    const bool paged = chunk.pipeline == LCZ_PIPELINE_PAGES;
    bool padded = true;
    if (warp == READING_WARP) {
        const lcz_verdict verdict = paged && chunk.stored_size % LCZ_RECORD_ALIGNMENT == 0
                                        ? LCZ_VERDICT_GOOD
                                        : judge_unpaged(&chunk);
        if (TEAM_RANK == 0) {
            self->in = {(uint8_t *)payload, 0, chunk.stored_size};
            self->malformed = 0;
            self->verdict = verdict;
        }
        warp_sync();
        if (verdict == LCZ_VERDICT_GOOD && paged)
            read_headers(OPEN_PAGE, min_u32(chunk.raw_size, LCZ_PAGE_BYTES), current.item.dst);
    } else if (warp == HASHING_WARP) {
        conclude(&self->turns[turn_after(turn_after(turn))].item, previous);
    } else if (warp == FETCHING_WARP) {
        fetch(turn_after(turn));
    } else {
        padded = lcz_check_payload(TEAM_RANK - CHECKING_WARPS * LCZ_LANES,
                                   TEAM_SIZE - CHECKING_WARPS * LCZ_LANES, payload,
                                   chunk.stored_size, &current.check);
    }
    return team_any(!padded) || current.check != chunk.payload_check ? LCZ_VERDICT_PAYLOAD_CHECK
                                                                     : self->verdict;
}

/* Step 2, for the open page. Sets `*held` where that is left in `work`. */
TEAM_FN lcz_verdict read_fields(uint8_t *const &chunk, uint32_t offset, bool *held) {
    const page_decoder *self = decoder();
    *held = false;
    while (self->verdict == LCZ_VERDICT_GOOD && self->shape.record) {
        BY_WIDTH(self->header.width, read_field, self);
        team_sync();
        if (page_failed(&self->in) | self->malformed)
            return LCZ_VERDICT_MALFORMED;
        if ((*held = self->is_page))
            return LCZ_VERDICT_GOOD;
        BY_WIDTH(self->header.width, store_field, chunk + offset);
        if (self->offset + (uint32_t)self->stored_width * self->header.columns ==
            page_field_bytes(self->shape))
            break;
        open_next(OPEN_FIELD, 0);
    }
    return self->verdict;
}

TEAM_STAGE void load_stored(uint32_t offset) {
    const uint32_t left = minus_or_zero(decoder()->in.end, offset);
    load_any_page(payload_at<uint8_t>(only_if(left, offset)), left);
    team_sync();
}

/* Step 3. `left` counts from the page's start to the chunk's end. */
TEAM_STAGE void deliver_any(uint8_t *page, uint32_t left, bool held) {
    if (held)
        lcz_fill(in_global(page), min_u32(left, LCZ_PAGE_BYTES),
                 [](uint32_t offset) { return work_vector(offset); });
    team_sync();
    lcz_hash_share(&on_chip()->hash, lcz_load_share(page, left), left);
}

TEAM_FN void deliver(uint8_t *page, uint32_t left, bool held) {
    if (!held || left < LCZ_PAGE_BYTES || lcz_misalignment(page))
        return deliver_any(page, left, held);
    lcz_hash_vectors<true, 2>(&on_chip()->hash, left, [=](uint32_t i) {
        const uint4 vector = share_vector(i);
        lcz_store_once(in_global(page) + lcz_page_share::offset(0) + i * LCZ_LINE_BYTES, vector);
        return vector;
    });
}

/* Steps 2 and 3 for each page. */
TEAM_FN lcz_verdict decode_pages(const lcz_decode_item &item) {
    const page_decoder *self = decoder();
    const lcz_chunk &chunk = item.chunk;
    for (uint32_t offset = 0;;) {
        bool held = true;
        if (chunk.pipeline != LCZ_PIPELINE_PAGES)
            load_stored(offset);
        else if (const lcz_verdict verdict = read_fields(item.dst, offset, &held))
            return verdict;
        deliver(item.dst + offset, chunk.raw_size - offset, held);
        if (chunk.raw_size - offset <= LCZ_PAGE_BYTES)
            return chunk.pipeline == LCZ_PIPELINE_PAGES &&
                           lcz_padded_size(self->in.at) != self->in.end
                       ? LCZ_VERDICT_MALFORMED
                       : LCZ_VERDICT_GOOD;
        team_sync();
        if (team_warp() == HASHING_WARP)
            (void)lcz_hash_chain(&on_chip()->hash, item.dst, offset, chunk.raw_size);
        offset += LCZ_PAGE_BYTES;
        if (team_warp() == READING_WARP && chunk.pipeline == LCZ_PIPELINE_PAGES)
            read_headers(OPEN_PAGE, min_u32(chunk.raw_size - offset, LCZ_PAGE_BYTES),
                         item.dst + offset);
        team_sync();
    }
}

} // namespace

static __global__ void __launch_bounds__(LCZ_CODER_THREADS, LCZ_RESIDENT_BLOCKS_PER_SM)
    lcz_page_decode_kernel(lcz_decode_queue *queue, size_t memory_bytes,
                           const __grid_constant__ lcz_xxh3_secret secret) {
    page_decoder *self = decoder();
    if (!lcz_open_queue(&self->reader, queue, LCZ_FAMILY_RESIDENT, memory_bytes,
                        lcz_queue_chunk_size(queue->max_raw_size)))
        return;
    if (TEAM_RANK == 0)
        self->turns[2].item.chunk.raw_size = self->shape.size = 0;
    if (team_warp() == 0)
        fetch(0);
    lcz_xxh3_init(secret);
    lcz_verdict verdict = LCZ_VERDICT_GOOD;
    uint32_t turn = 0;
    for (; self->turns[turn].item.chunk.raw_size; turn = turn_after(turn)) {
        if ((verdict = open_chunk(turn, verdict)) == LCZ_VERDICT_GOOD)
            verdict = decode_pages(self->turns[turn].item);
        team_sync();
    }
    if (team_warp() == HASHING_WARP)
        conclude(&self->turns[turn_after(turn_after(turn))].item, verdict);
}

const lcz_gpu_decoder lcz_resident_decoder = {
    lcz_page_decode_kernel, sizeof(page_decoder),
    [](uint32_t chunk_size) { return (size_t)chunk_size; }};
