/* Walks a file's member table, piece by piece, and marks the ranges between the pieces. */
#include <inttypes.h>
#include <lcz/archive.h>
#include <stdlib.h>

#include "stream/archive/piece.h"

struct lcz_members {
    lcz_seekable *seekable;
    uint64_t next_record;
    uint64_t position;    /* all before it has been given out */
    uint64_t piece_start; /* where the piece's first entry stands; after the last, the end */
    bool exhausted;
    char message[256];
    lcz_piece_reader piece;
    uint8_t record[LCZ_RECORD_MAX_SIZE];
};

lcz_status lcz_members_open(lcz_seekable *seekable, lcz_members **members) {
    if (members)
        *members = NULL;
    if (!seekable || !members)
        return LCZ_ERROR_ARGUMENT;
    if (!(*members = calloc(1, sizeof **members)))
        return LCZ_ERROR_MEMORY;
    (*members)->seekable = seekable;
    return LCZ_OK;
}

static lcz_status open_piece(lcz_members *members, const lcz_record_info *info) {
    uint64_t earliest =
        members->position > info->stream_offset ? members->position : info->stream_offset;
    uint64_t extent = 0;
    bool in_order = info->offset >= earliest;
    if (in_order && lcz_piece_open(&members->piece, members->record, info->size,
                                   info->offset - earliest, &extent)) {
        members->piece_start = info->offset - extent;
        return LCZ_OK;
    }
    snprintf(members->message, sizeof members->message,
             "corrupt data: a bad member table after %" PRIu64 " original bytes%s", info->offset,
             in_order && members->piece.name_is_too_long
                 ? ": it passes the limit of 65535 bytes in a name"
                 : "");
    return LCZ_ERROR_CORRUPT;
}

static lcz_status take_record(lcz_members *members) {
    lcz_seekable *seekable = members->seekable;
    if (members->next_record == lcz_seekable_record_count(seekable)) {
        members->piece_start = lcz_seekable_size(seekable);
        members->exhausted = true;
        return LCZ_OK;
    }
    uint64_t number = members->next_record++;
    lcz_record_info info = {.struct_size = sizeof info};
    lcz_status status = lcz_seekable_read_record(seekable, number, &info, NULL, 0);
    if (!status && info.kind != LCZ_RECORD_KIND_MEMBERS)
        return LCZ_OK;
    if (!status)
        status = lcz_seekable_read_record(seekable, number, &info, members->record,
                                          sizeof members->record);
    if (!status)
        return open_piece(members, &info);
    lcz_seekable_message(seekable, members->message, sizeof members->message);
    return status;
}

static lcz_status give(lcz_members *members, const char *name, uint64_t size, lcz_member *member) {
    *member = (lcz_member){member->struct_size, name, members->position, size};
    members->position += size;
    return LCZ_OK;
}

lcz_status lcz_members_next(lcz_members *members, lcz_member *member) {
    if (!members || !member || member->struct_size < sizeof *member)
        return LCZ_ERROR_ARGUMENT;
    members->message[0] = '\0';
    lcz_status status = LCZ_OK;
    while (!status) {
        if (members->position < members->piece_start)
            return give(members, NULL, members->piece_start - members->position, member);
        if (members->exhausted)
            return give(members, NULL, 0, member);
        uint64_t extent = 0;
        if (!lcz_piece_next(&members->piece, &extent))
            status = take_record(members);
        else if (members->piece.name.size > 0)
            return give(members, members->piece.name.text, extent, member);
        else
            members->position += extent;
    }
    return status;
}

const char *lcz_members_message(const lcz_members *members) {
    return members ? members->message : "";
}

void lcz_members_close(lcz_members *members) {
    free(members);
}
