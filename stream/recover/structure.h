/* Recognises the container's structures one by one, wherever they stand. */
#ifndef LCZ_STREAM_RECOVER_STRUCTURE_H
#define LCZ_STREAM_RECOVER_STRUCTURE_H

#include "format/chunk_header.h"
#include "format/footer.h"
#include "format/short_form.h"
#include "format/skippable.h"
#include "stream/recover/window.h"

typedef enum {
    LCZ_STRUCTURE_FRAME_HEADER,
    LCZ_STRUCTURE_CHUNK,
    LCZ_STRUCTURE_SKIPPABLE,
    LCZ_STRUCTURE_TAIL,        /* a footer, with its index if that still leads to it */
    LCZ_STRUCTURE_SHORT,       /* a stream of the short form, with its chunk in `header` */
    LCZ_STRUCTURE_SHORT_START, /* the header and payload of one that has lost its tail */
} lcz_structure_kind;

/* Only the fields below have passed a check. A chunk's or record's body may be damaged, and may
 * end past the input. */
typedef struct {
    lcz_structure_kind kind;
    uint64_t start, end;
    union {
        lcz_frame_header frame;
        lcz_chunk_header header;
        lcz_skippable skippable;
        lcz_footer footer;
    };
} lcz_structure;

static inline bool lcz_structure_is_chunk(const lcz_structure *found) {
    return found->kind == LCZ_STRUCTURE_CHUNK || found->kind == LCZ_STRUCTURE_SHORT;
}

bool lcz_structure_at(lcz_window *window, uint64_t offset, lcz_structure *found);

/* Finds the first one that starts at `from` or later, and before `limit`. */
bool lcz_structure_search(lcz_window *window, uint64_t from, uint64_t limit, lcz_structure *found);

#endif
