/* Writes and checks the entries of the member table. */
#include "stream/archive/piece.h"

#include <string.h>

enum { MAX_NUMBER_BYTES = 8, NUMBERS_IN_ENTRY = 3, MORE = 0x80 };

static void put_number(lcz_piece_writer *piece, uint64_t number) {
    for (; number >= MORE; number >>= 7)
        piece->bytes[piece->size++] = (uint8_t)(number | MORE);
    piece->bytes[piece->size++] = (uint8_t)number;
}

static bool get_number(lcz_piece_reader *piece, uint64_t *number) {
    *number = 0;
    for (unsigned i = 0; i < MAX_NUMBER_BYTES && piece->next < piece->end; i++) {
        uint8_t byte = *piece->next++;
        *number |= (uint64_t)(byte & (MORE - 1)) << 7 * i;
        if (byte < MORE)
            return true;
    }
    return false;
}

static void replace_tail(lcz_piece_name *name, size_t kept, const void *tail, size_t tail_size) {
    memcpy(name->text + kept, tail, tail_size);
    name->size = kept + tail_size;
    name->text[name->size] = '\0';
}

void lcz_piece_clear(lcz_piece_writer *piece) {
    piece->size = piece->name.size = 0;
}

bool lcz_piece_add(lcz_piece_writer *piece, const char *name, size_t name_size, uint64_t extent) {
    size_t room = sizeof piece->bytes - piece->size;
    if (name_size > LCZ_PIECE_MAX_NAME || name_size + NUMBERS_IN_ENTRY * MAX_NUMBER_BYTES > room)
        return false;
    size_t kept = 0;
    while (kept < name_size && kept < piece->name.size && name[kept] == piece->name.text[kept])
        kept++;
    size_t added = name_size - kept;
    put_number(piece, extent / LCZ_TAR_BLOCK);
    put_number(piece, kept);
    put_number(piece, added);
    memcpy(piece->bytes + piece->size, name + kept, added);
    piece->size += added;
    replace_tail(&piece->name, kept, name + kept, added);
    return true;
}

bool lcz_piece_next(lcz_piece_reader *piece, uint64_t *extent) {
    uint64_t blocks = 0, kept = 0, added = 0;
    if (!get_number(piece, &blocks) || !get_number(piece, &kept) || !get_number(piece, &added) ||
        blocks == 0 || blocks > INT64_MAX / LCZ_TAR_BLOCK)
        return false;
    *extent = blocks * LCZ_TAR_BLOCK;
    piece->name_is_too_long = kept + added > LCZ_PIECE_MAX_NAME;
    if (piece->name_is_too_long || kept > piece->name.size ||
        added > (size_t)(piece->end - piece->next) || kept + added > *extent ||
        memchr(piece->next, 0, (size_t)added))
        return false;
    replace_tail(&piece->name, (size_t)kept, piece->next, (size_t)added);
    piece->next += added;
    return true;
}

bool lcz_piece_open(lcz_piece_reader *piece, const uint8_t *bytes, size_t size, uint64_t room,
                    uint64_t *extent) {
    piece->next = bytes;
    piece->end = bytes + size;
    piece->name.size = 0;
    piece->name_is_too_long = false;
    bool good = true;
    for (*extent = 0; good && piece->next < piece->end;) {
        uint64_t step = 0;
        good = lcz_piece_next(piece, &step) && step <= room - *extent;
        *extent += step;
    }
    piece->next = good ? bytes : piece->end;
    piece->name.size = 0;
    return good;
}
