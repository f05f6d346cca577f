/* Says why the walk from the end refused a buffer. That walk cannot tell a cut from trailing
 * garbage, or from a later version's frame, so one thread walks from the front as the host does. It
 * steps from header to header, and looks at no payload. */
#ifndef LCZ_STREAM_DEVICE_FIRST_FLAW_CUH
#define LCZ_STREAM_DEVICE_FIRST_FLAW_CUH

#include "stream/device/frame_walk.cuh"

struct lcz_front_walk {
    const uint8_t *next;
    uint64_t left;
    lcz_frame_header frame;
    uint32_t chunks, skippables;
    bool started, in_frame, must_continue;
};

/* Whether the bytes that are left, however few, agree with the first `size` of a marker. */
LCZ_DEVICE bool lcz_starts_like(const lcz_front_walk &walk, uint64_t marker, uint32_t size) {
    for (uint32_t i = 0; i < size && i < walk.left; i++)
        if (walk.next[i] != (uint8_t)(marker >> 8 * i))
            return false;
    return true;
}

LCZ_DEVICE lcz_status lcz_step_over(lcz_front_walk *walk, lcz_flaw flaw, uint32_t size) {
    if (flaw != LCZ_FLAW_NONE)
        return lcz_status_of_flaw(flaw);
    if (size > walk->left)
        return LCZ_ERROR_TRUNCATED;
    walk->next += size;
    walk->left -= size;
    return LCZ_OK;
}

LCZ_DEVICE lcz_status lcz_pass_skippable(lcz_front_walk *walk) {
    if (walk->left < LCZ_SKIPPABLE_EDGE_BYTES)
        return LCZ_ERROR_TRUNCATED;
    lcz_skippable head;
    const lcz_flaw flaw = lcz_skippable_head_read(walk->next, &head);
    walk->skippables++;
    return lcz_step_over(walk, flaw, lcz_skippable_record_size(head.size));
}

LCZ_DEVICE lcz_status lcz_pass_chunk(lcz_front_walk *walk) {
    if (walk->left < LCZ_CHUNK_HEADER_BYTES)
        return LCZ_ERROR_TRUNCATED;
    lcz_structure<LCZ_CHUNK_HEADER_BYTES> structure;
    lcz_chunk_header header;
    const lcz_flaw flaw =
        lcz_chunk_header_read(structure.load(walk->next), walk->frame.chunk_log, &header);
    if (++walk->chunks > LCZ_FRAME_MAX_CHUNKS)
        return LCZ_ERROR_CORRUPT;
    return lcz_step_over(walk, flaw, lcz_chunk_record_size(&header.chunk));
}

LCZ_DEVICE lcz_status lcz_pass_tail(lcz_front_walk *walk) {
    if (walk->left >= LCZ_INDEX_HEAD_BYTES &&
        !lcz_index_head_matches(walk->next, walk->chunks, walk->skippables))
        return LCZ_ERROR_CORRUPT;
    const uint32_t size = lcz_frame_tail_size(walk->chunks + walk->skippables);
    if (walk->left < size)
        return LCZ_ERROR_TRUNCATED;
    lcz_footer footer;
    const lcz_flaw flaw = lcz_footer_read(walk->next + size - LCZ_FOOTER_BYTES, &footer);
    walk->in_frame = false;
    walk->must_continue = footer.continued;
    return lcz_step_over(walk, flaw, size);
}

LCZ_DEVICE lcz_status lcz_pass_in_frame(lcz_front_walk *walk) {
    if (walk->left < sizeof(uint32_t))
        return LCZ_ERROR_TRUNCATED;
    const uint32_t marker = lcz_get_le32(walk->next);
    if (marker == LCZ_CHUNK_MARKER)
        return lcz_pass_chunk(walk);
    if (marker == LCZ_SKIPPABLE_MARKER)
        return lcz_pass_skippable(walk);
    return marker == LCZ_INDEX_MARKER ? lcz_pass_tail(walk) : LCZ_ERROR_CORRUPT;
}

LCZ_DEVICE lcz_status lcz_pass_short_form(lcz_front_walk *walk) {
    lcz_chunk chunk;
    /* Where a stream has broken off, only a flaw of the header itself comes first. */
    const uint64_t room = walk->must_continue ? 0 : walk->left;
    if (const lcz_status status = lcz_read_short_form(walk->next, room, &chunk))
        return status;
    walk->started = true;
    return lcz_step_over(walk, LCZ_FLAW_NONE, lcz_short_size(&chunk));
}

LCZ_DEVICE lcz_status lcz_pass_between_frames(lcz_front_walk *walk) {
    if (!lcz_starts_like(*walk, LCZ_MAGIC, LCZ_MAGIC_BYTES)) {
        if (!walk->started)
            return LCZ_ERROR_NOT_LCZ;
        return lcz_starts_like(*walk, LCZ_SKIPPABLE_MARKER, sizeof(uint32_t))
                   ? lcz_pass_skippable(walk)
                   : LCZ_ERROR_CORRUPT;
    }
    if (walk->left < LCZ_FRAME_HEADER_BYTES)
        return LCZ_ERROR_TRUNCATED;
    if (lcz_is_short_head(walk->next))
        return lcz_pass_short_form(walk);
    const lcz_flaw flaw = lcz_frame_header_read(walk->next, &walk->frame);
    if (flaw == LCZ_FLAW_NONE && walk->frame.continues != walk->must_continue)
        return walk->must_continue ? LCZ_ERROR_TRUNCATED : LCZ_ERROR_CORRUPT;
    walk->started = walk->in_frame = true;
    walk->chunks = walk->skippables = 0;
    return lcz_step_over(walk, flaw, LCZ_FRAME_HEADER_BYTES);
}

/* Gives `otherwise` where the flaw is in nothing that this walk looks at. */
static __device__ __noinline__ lcz_finding lcz_first_flaw(const uint8_t *src, uint64_t size,
                                                          lcz_finding otherwise) {
    lcz_front_walk walk = {};
    walk.next = src;
    walk.left = size;
    while (walk.left > 0 || !walk.started || walk.in_frame || walk.must_continue) {
        const lcz_status status =
            walk.in_frame ? lcz_pass_in_frame(&walk) : lcz_pass_between_frames(&walk);
        if (status != LCZ_OK)
            return {status, size - walk.left};
    }
    return otherwise;
}

#endif
