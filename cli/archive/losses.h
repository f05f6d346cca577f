/* What the marks in a repaired archive say was lost, in offsets of the tar. */
#ifndef LCZ_CLI_ARCHIVE_LOSSES_H
#define LCZ_CLI_ARCHIVE_LOSSES_H

#include <lcz/lcz.h>

#include <stdbool.h>

typedef struct {
    uint64_t start, end;
} lost_range;

typedef struct {
    lost_range *ranges; /* in order */
    size_t count, capacity;
} lost_ranges;

/* Zeroed, it is empty. */
typedef struct {
    lost_ranges zeros;  /* they stand in for lost bytes */
    lost_ranges breaks; /* empty ranges, where any amount may be missing */
} losses;

/* Takes any record, in the file's order. False if memory runs out. */
bool losses_note(losses *lost, uint32_t kind, uint64_t offset, const void *data, size_t size);

/* Replaces them with all of the file's. A record that cannot be read is passed over. */
bool losses_load(losses *lost, lcz_seekable *file);

bool losses_touch(const losses *lost, uint64_t start, uint64_t end);

/* The first break after `offset`, or UINT64_MAX. */
uint64_t losses_next_break(const losses *lost, uint64_t offset);

bool losses_break_at_start(const losses *lost);

void losses_free(losses *lost);

#endif
