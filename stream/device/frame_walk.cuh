/* Walks a device buffer's frames from the last to the first, and checks their headers, their
 * footers and how they follow each other. */
#ifndef LCZ_STREAM_DEVICE_FRAME_WALK_CUH
#define LCZ_STREAM_DEVICE_FRAME_WALK_CUH

#include "stream/device/structure.cuh"

#include "format/skippable.h"
#include "lcz/lcz.h"

struct lcz_finding {
    lcz_status status;
    uint64_t offset;
};

struct lcz_device_frame {
    uint64_t start; /* in the buffer */
    lcz_frame_header header;
    lcz_footer footer;
};

LCZ_DEVICE lcz_status lcz_status_of_flaw(lcz_flaw flaw) {
    if (flaw == LCZ_FLAW_NONE)
        return LCZ_OK;
    return flaw == LCZ_FLAW_UNSUPPORTED ? LCZ_ERROR_UNSUPPORTED : LCZ_ERROR_CORRUPT;
}

/* The size of the sound skippable record that starts the `room` bytes at `record`, or 0. */
static __device__ __noinline__ uint32_t lcz_check_skippable(const uint8_t *record, uint64_t room) {
    lcz_skippable head;
    if (room < LCZ_SKIPPABLE_EDGE_BYTES || lcz_skippable_head_read(record, &head) != LCZ_FLAW_NONE)
        return 0;
    uint32_t size = lcz_skippable_record_size(head.size);
    return size <= room && lcz_skippable_is_intact(record, head.size) ? size : 0;
}

/* Reads the frame that ends at `end`. */
LCZ_DEVICE lcz_finding lcz_read_frame(const uint8_t *src, uint64_t end, lcz_device_frame *frame) {
    if (end < LCZ_FOOTER_BYTES)
        return {LCZ_ERROR_CORRUPT, 0};
    uint64_t footer_start = end - LCZ_FOOTER_BYTES;
    lcz_structure<LCZ_FOOTER_BYTES> closing;
    lcz_flaw flaw = lcz_footer_read(closing.load(src + footer_start), &frame->footer);
    if (flaw != LCZ_FLAW_NONE)
        return {lcz_status_of_flaw(flaw), footer_start};
    if (frame->footer.frame_size > end)
        return {LCZ_ERROR_CORRUPT, footer_start};
    frame->start = end - frame->footer.frame_size;
    lcz_structure<LCZ_FRAME_HEADER_BYTES> opening;
    flaw = lcz_frame_header_read(opening.load(src + frame->start), &frame->header);
    if (flaw != LCZ_FLAW_NONE)
        return {lcz_status_of_flaw(flaw), frame->start};
    const lcz_footer &footer = frame->footer;
    if (frame->header.continues != footer.continues ||
        (footer.position + footer.raw_size == 0 && footer.tag != 0))
        return {LCZ_ERROR_CORRUPT, footer_start};
    return {LCZ_OK, frame->start};
}

/* Reads the stream of the short form that starts the `room` bytes at `head`, if they hold it. */
LCZ_DEVICE lcz_status lcz_read_short_form(const uint8_t *head, uint64_t room, lcz_chunk *chunk) {
    lcz_structure<LCZ_SHORT_HEAD_BYTES> opening;
    lcz_structure<LCZ_SHORT_TAIL_BYTES> closing;
    if (const lcz_flaw flaw = lcz_short_head_read(opening.load(head), chunk))
        return lcz_status_of_flaw(flaw);
    if (lcz_short_size(chunk) > room)
        return LCZ_ERROR_TRUNCATED;
    closing.load(head + lcz_short_tail_offset(chunk));
    return lcz_status_of_flaw(lcz_short_read(opening.bytes, closing.bytes, chunk));
}

/* Reads the one that ends at `end`, a multiple of 16. */
LCZ_DEVICE bool lcz_read_short_form_before(const uint8_t *src, uint64_t end, lcz_chunk *chunk) {
    lcz_structure<LCZ_SHORT_HEAD_BYTES> opening;
    lcz_structure<LCZ_SHORT_TAIL_BYTES> closing;
    return lcz_short_tail_read(closing.load(src + end - LCZ_SHORT_TAIL_BYTES), chunk) &&
           lcz_short_size(chunk) <= end &&
           lcz_short_read(opening.load(src + end - lcz_short_size(chunk)), closing.bytes, chunk) ==
               LCZ_FLAW_NONE;
}

/* The size that the skippable record ending at `end` claims, or 0 if its tail is unsound. */
LCZ_DEVICE uint32_t lcz_skippable_before(const uint8_t *src, uint64_t end) {
    lcz_structure<LCZ_SKIPPABLE_EDGE_BYTES> tail;
    uint32_t size = 0;
    if (end < LCZ_SKIPPABLE_EDGE_BYTES ||
        lcz_skippable_tail_read(tail.load(src + end - LCZ_SKIPPABLE_EDGE_BYTES), &size) !=
            LCZ_FLAW_NONE)
        return 0;
    return lcz_skippable_record_size(size) <= end ? lcz_skippable_record_size(size) : 0;
}

/* Calls `on_frame(frame)`, `on_short(start, chunk)` for each stream of the short form, and
 * `on_skippable(start, size)` for each record between frames, whose contents are left unchecked.
 * Stops at the first failure, which lcz_first_flaw names better. */
template <typename OnFrame, typename OnShort, typename OnSkippable>
LCZ_DEVICE lcz_finding lcz_walk_frames(const uint8_t *src, uint64_t size, OnFrame on_frame,
                                       OnShort on_short, OnSkippable on_skippable) {
    if (size < LCZ_MAGIC_BYTES || lcz_get_le64(src) != LCZ_MAGIC)
        return {LCZ_ERROR_NOT_LCZ, 0};
    if (size % LCZ_RECORD_ALIGNMENT != 0)
        return {LCZ_ERROR_CORRUPT, size};
    lcz_footer later = {};
    for (uint64_t end = size; end > 0;) {
        uint32_t marker = lcz_get_le32(src + end - LCZ_END_MARKER_DISTANCE);
        if (marker == LCZ_SKIPPABLE_TAIL_MARKER) {
            uint32_t record = lcz_skippable_before(src, end);
            if (record == 0)
                return {LCZ_ERROR_CORRUPT, end};
            end -= record;
            on_skippable(end, record);
            continue;
        }
        if (marker != LCZ_FOOTER_MARKER) {
            lcz_chunk chunk;
            if (later.continues || !lcz_read_short_form_before(src, end, &chunk))
                return {LCZ_ERROR_CORRUPT, end};
            end -= lcz_short_size(&chunk);
            on_short(end, chunk);
            continue;
        }
        lcz_device_frame frame;
        lcz_finding finding = lcz_read_frame(src, end, &frame);
        if (finding.status != LCZ_OK)
            return finding;
        if (!lcz_footer_follows(&frame.footer, &later))
            return {LCZ_ERROR_CORRUPT, end};
        on_frame(frame);
        later = frame.footer;
        end = frame.start;
    }
    return {later.continues ? LCZ_ERROR_CORRUPT : LCZ_OK, 0};
}

#endif
