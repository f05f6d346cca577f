/* Where an ISO 9660 image ends, and which partitions its system area lists, as in a hybrid image
 * that also boots from a disk. libarchive tells neither. */
#ifndef LCZ_CLI_ARCHIVE_ISO_LAYOUT_H
#define LCZ_CLI_ARCHIVE_ISO_LAYOUT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MOST_ISO_REGIONS = 4 + 128 + 1 }; /* of an MBR, a usual GPT, and its backup */

typedef struct {
    uint64_t start, end;
    bool is_table; /* the GPT's backup, and not a partition */
} iso_region;

typedef struct {
    uint64_t volume_end;
    iso_region regions[MOST_ISO_REGIONS]; /* in the order of their starts; they may overlap */
    size_t count;
} iso_layout;

/* From the image's first bytes. */
void iso_layout_read(iso_layout *layout, const char *start, size_t size);

#endif
