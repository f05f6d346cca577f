/* Reads records of the kind LCZ_RECORD_KIND_LOSS, and searches them. */
#include "cli/archive/losses.h"

#include "cli/archive/little_endian.h"
#include "cli/room.h"

enum { MARK_BYTES = 8 };

bool losses_note(losses *lost, uint32_t kind, uint64_t offset, const void *data, size_t size) {
    if (kind != LCZ_RECORD_KIND_LOSS || size != MARK_BYTES)
        return true;
    uint64_t count = number(data, MARK_BYTES);
    lost_ranges *list = count > 0 ? &lost->zeros : &lost->breaks;
    if (!make_room(&list->ranges, &list->capacity, list->count + 1, sizeof *list->ranges))
        return false;
    list->ranges[list->count++] = (lost_range){offset, offset + count};
    return true;
}

bool losses_load(losses *lost, lcz_seekable *file) {
    lost->zeros.count = lost->breaks.count = 0;
    for (uint64_t i = 0; i < lcz_seekable_record_count(file); i++) {
        char mark[MARK_BYTES];
        lcz_record_info info = {.struct_size = sizeof info};
        if (lcz_seekable_read_record(file, i, &info, NULL, 0) == LCZ_OK &&
            info.kind == LCZ_RECORD_KIND_LOSS &&
            lcz_seekable_read_record(file, i, &info, mark, sizeof mark) == LCZ_OK &&
            !losses_note(lost, info.kind, info.offset, mark, info.size))
            return false;
    }
    return true;
}

static const lost_range *first_ending_after(const lost_ranges *list, uint64_t offset) {
    size_t low = 0, high = list->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (list->ranges[middle].end > offset)
            high = middle;
        else
            low = middle + 1;
    }
    return low < list->count ? &list->ranges[low] : NULL;
}

bool losses_touch(const losses *lost, uint64_t start, uint64_t end) {
    const lost_range *range = first_ending_after(&lost->zeros, start);
    return range && range->start < end && start < end;
}

uint64_t losses_next_break(const losses *lost, uint64_t offset) {
    const lost_range *range = first_ending_after(&lost->breaks, offset);
    return range ? range->start : UINT64_MAX;
}

bool losses_break_at_start(const losses *lost) {
    return lost->breaks.count > 0 && lost->breaks.ranges[0].start == 0;
}

void losses_free(losses *lost) {
    free(lost->zeros.ranges);
    free(lost->breaks.ranges);
}
