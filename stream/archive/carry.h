/* Carries the members of an archive over into a new one. */
#ifndef LCZ_STREAM_ARCHIVE_CARRY_H
#define LCZ_STREAM_ARCHIVE_CARRY_H

#include <lcz/archive.h>

#include "stream/archive/piece.h"

/* Ends a piece of the table, whose members have all been written. */
static inline lcz_status lcz_piece_write(lcz_piece_writer *piece, lcz_writer *writer) {
    lcz_status status = piece->size == 0 ? LCZ_OK
                                         : lcz_writer_record(writer, LCZ_RECORD_KIND_MEMBERS,
                                                             piece->bytes, piece->size);
    lcz_piece_clear(piece);
    return status;
}

/* Leaves the last of them in `piece`. On false the cause is in `archive`. */
bool lcz_carry_members(struct archive *archive, const lcz_context *context, lcz_writer *writer,
                       lcz_piece_writer *piece, lcz_seekable *old);

#endif
