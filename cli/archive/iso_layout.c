/* Reads the primary volume descriptor of ECMA-119, and the MBR and GPT of UEFI. */
#include "cli/archive/iso_layout.h"

#include "cli/archive/little_endian.h"

#include <string.h>

enum { SYSTEM_AREA_BYTES = 32768, DESCRIPTOR_BYTES = 2048, SECTOR_BYTES = 512 };

static uint64_t end_of_volume(const char *start, size_t size) {
    enum { BLOCKS_AT = 80, BLOCK_SIZE_AT = 128 };
    for (size_t at = SYSTEM_AREA_BYTES; at + DESCRIPTOR_BYTES <= size; at += DESCRIPTOR_BYTES)
        if (memcmp(start + at, "\1CD001", 6) == 0)
            return number(start + at + BLOCKS_AT, 4) * number(start + at + BLOCK_SIZE_AT, 2);
    return 0;
}

static void add_sectors(iso_layout *layout, uint64_t first, uint64_t last, bool is_table) {
    if (first > last || last >= UINT64_MAX / SECTOR_BYTES || layout->count == MOST_ISO_REGIONS)
        return;
    iso_region region = {first * SECTOR_BYTES, (last + 1) * SECTOR_BYTES, is_table};
    size_t at = layout->count++;
    for (; at > 0 && layout->regions[at - 1].start > region.start; at--)
        layout->regions[at] = layout->regions[at - 1];
    layout->regions[at] = region;
}

static void read_mbr(iso_layout *layout, const char *start) {
    enum { ENTRIES_AT = 446, ENTRY_BYTES = 16, MAGIC_AT = 510, FIRST_AT = 8, COUNT_AT = 12 };
    if (memcmp(start + MAGIC_AT, "\x55\xAA", 2) != 0)
        return;
    for (size_t at = ENTRIES_AT; at < MAGIC_AT; at += ENTRY_BYTES) {
        uint64_t first = number(start + at + FIRST_AT, 4), count = number(start + at + COUNT_AT, 4);
        if (count > 0)
            add_sectors(layout, first, first + count - 1, false);
    }
}

/* The backup's entries stand between the last usable sector and its header. */
static void read_gpt(iso_layout *layout, const char *start) {
    enum { BACKUP_AT = 32, LAST_USABLE_AT = 48, ENTRIES_AT = 72, COUNT_AT = 80, SIZE_AT = 84 };
    enum { LEAST_ENTRY_BYTES = 128, FIRST_AT = 32, LAST_AT = 40 };
    const char *header = start + SECTOR_BYTES;
    uint64_t sector = number(header + ENTRIES_AT, 8), step = number(header + SIZE_AT, 4);
    if (memcmp(header, "EFI PART", 8) != 0 || sector >= SYSTEM_AREA_BYTES / SECTOR_BYTES ||
        step < LEAST_ENTRY_BYTES)
        return;
    add_sectors(layout, number(header + LAST_USABLE_AT, 8) + 1, number(header + BACKUP_AT, 8),
                true);
    for (uint64_t at = sector * SECTOR_BYTES, left = number(header + COUNT_AT, 4);
         left > 0 && at + step <= SYSTEM_AREA_BYTES; at += step, left--)
        if (number(start + at + FIRST_AT, 8) > 0)
            add_sectors(layout, number(start + at + FIRST_AT, 8), number(start + at + LAST_AT, 8),
                        false);
}

void iso_layout_read(iso_layout *layout, const char *start, size_t size) {
    *layout = (iso_layout){.volume_end = end_of_volume(start, size)};
    if (size < SYSTEM_AREA_BYTES)
        return;
    read_mbr(layout, start);
    read_gpt(layout, start);
}
