/* What the workers and the GPU do to decompress a slot. */
#include "stream/decode_batch.h"

#include "os/clock.h"

/* The slot's table is two arrays, because the GPU engine takes the first as it is. */
static lcz_gpu_chunk *chunks_of(const lcz_slot *slot) {
    return (lcz_gpu_chunk *)slot->table.data;
}

static lcz_record_extent *extents_of(const lcz_slot *slot) {
    return (lcz_record_extent *)(chunks_of(slot) + (size_t)slot->part_limit * LCZ_PART_MAX_CHUNKS);
}

static uint32_t chunk_count_of(const lcz_slot *slot) {
    if (slot->part_count == 0)
        return 0;
    const lcz_part *last = &slot->parts[slot->part_count - 1];
    return last->first_chunk + last->chunk_count;
}

bool lcz_decode_prepare(lcz_slot *slot) {
    return lcz_buffer_reserve(&slot->table, (sizeof(lcz_gpu_chunk) + sizeof(lcz_record_extent)) *
                                                slot->part_limit * LCZ_PART_MAX_CHUNKS);
}

static bool part_takes(const lcz_part *part, const lcz_chunk *chunk, uint64_t in_end) {
    return part->chunk_count < LCZ_PART_MAX_CHUNKS &&
           part->out_size + chunk->raw_size <= LCZ_SPAN_BYTES &&
           in_end - part->in_offset <= LCZ_PART_BYTES;
}

bool lcz_decode_add(lcz_slot *slot, const lcz_chunk *chunk, uint64_t in_offset,
                    lcz_record_extent extent) {
    uint64_t in_end = in_offset + lcz_padded_size(chunk->stored_size);
    uint32_t number = chunk_count_of(slot);
    if (in_end > (uint64_t)slot->part_limit * LCZ_PART_BYTES)
        return false;
    if (number == 0 || !part_takes(&slot->parts[slot->part_count - 1], chunk, in_end)) {
        if (slot->part_count == slot->part_limit)
            return false;
        lcz_slot_add_part(slot, (size_t)in_offset, slot->out_size)->first_chunk = number;
    }
    chunks_of(slot)[number] =
        (lcz_gpu_chunk){*chunk, (size_t)in_offset, slot->out_size, LCZ_VERDICT_HOST_ONLY};
    extents_of(slot)[number] = extent;
    lcz_part *part = &slot->parts[slot->part_count - 1];
    part->chunk_count++;
    part->in_size = (size_t)in_end - part->in_offset;
    part->out_size += chunk->raw_size;
    slot->in_size = (size_t)in_end;
    slot->out_size += chunk->raw_size;
    return true;
}

uint64_t lcz_decoded_until(const lcz_part *part) {
    return extents_of(part->slot)[part->first_chunk + part->chunk_count - 1].end;
}

static bool any_for_gpu(const lcz_gpu_chunk *chunks, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (!lcz_pipeline_stays_on_host(chunks[i].chunk.pipeline))
            return true;
    return false;
}

static lcz_gpu_status decode_on_gpu(const void *coder, lcz_slot *slot, lcz_gpu_slot *gpu_slot) {
    (void)coder;
    lcz_gpu_chunk *chunks = chunks_of(slot);
    uint32_t count = chunk_count_of(slot);
    if (!any_for_gpu(chunks, count))
        return (lcz_gpu_status){LCZ_GPU_OK, ""};
    lcz_staging_pin(&slot->in_staging, slot->gpu, slot->in, slot->in_size);
    lcz_staging_pin(&slot->out_staging, slot->gpu, slot->out, 0);
    lcz_gpu_status status =
        lcz_gpu_decode(gpu_slot, slot->in, slot->in_size, chunks, count, slot->out, slot->out_size);
    if (!status.code)
        status = lcz_gpu_wait(gpu_slot, &slot->gpu_report);
    for (uint32_t i = 0; i < count; i++) {
        if (status.code || chunks[i].verdict == LCZ_VERDICT_NO_BASE)
            chunks[i].verdict = LCZ_VERDICT_HOST_ONLY;
        else if (chunks[i].verdict == LCZ_VERDICT_GOOD)
            slot->gpu_bytes += chunks[i].chunk.raw_size;
    }
    slot->complete = slot->gpu_bytes == slot->out_size;
    return status;
}

static lcz_verdict decode_chunk(const lcz_base *base, lcz_part *part, const lcz_gpu_chunk *entry,
                                lcz_worker *worker) {
    const lcz_slot *slot = part->slot;
    uint64_t start = lcz_now();
    lcz_verdict verdict =
        lcz_worker_decode(worker, base, &entry->chunk, slot->in + entry->payload_offset,
                          slot->out + entry->raw_offset, &part->error);
    if (!lcz_pipeline_stays_on_host(entry->chunk.pipeline))
        part->engine_ns += lcz_now() - start;
    return verdict;
}

static void decode_on_cpu(const void *coder, lcz_part *part, lcz_worker *worker) {
    for (uint32_t i = 0; i < part->chunk_count; i++) {
        const lcz_gpu_chunk *entry = &chunks_of(part->slot)[part->first_chunk + i];
        lcz_verdict verdict = entry->verdict == LCZ_VERDICT_HOST_ONLY
                                  ? decode_chunk(coder, part, entry, worker)
                                  : entry->verdict;
        if (verdict) {
            lcz_error_set_verdict(&part->error, verdict,
                                  extents_of(part->slot)[part->first_chunk + i].start);
            part->out_size = entry->raw_offset - part->out_offset;
            part->chunk_count = i;
        }
    }
}

const lcz_coding lcz_decoding = {decode_on_gpu, decode_on_cpu};
