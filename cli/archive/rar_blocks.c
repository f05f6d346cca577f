/* A block starts with the CRC-32 of the rest of its header: 16 bits of it in RAR 4, all in RAR 5.
 */
#include "cli/archive/rar_blocks.h"

#include "cli/archive/little_endian.h"

#include <zlib.h>

enum {
    FILE_4 = 0x74,
    END_4 = 0x7B,
    FILE_5 = 2,
    END_5 = 5,
    MORE_VOLUMES = 1,
    LONGEST_END_BYTES = 32
};

typedef struct {
    uint64_t type, flags;
    const char *next, *end; /* the fields that follow those */
} block;

/* Of RAR 5: 7 bits in each byte, the lowest first. */
static uint64_t take_number(block *header) {
    uint64_t value = 0;
    for (unsigned shift = 0; header->next < header->end && shift < 64; shift += 7) {
        unsigned char byte = (unsigned char)*header->next++;
        value |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            break;
    }
    return value;
}

static uint32_t crc_of(const char *start, const char *end) {
    return (uint32_t)crc32(0, (const Bytef *)start, (uInt)(end - start));
}

/* Whether a block of that type starts at `data`, with all its header within `room` bytes. */
static bool is_block_4(const char *data, size_t room, uint64_t type, block *header) {
    enum { BASE_BYTES = 7 };
    if (room < BASE_BYTES || (unsigned char)data[2] != type)
        return false;
    size_t size = number(data + 5, 2);
    if (size < BASE_BYTES || size > room)
        return false;
    *header = (block){type, number(data + 3, 2), data + BASE_BYTES, data + size};
    return number(data, 2) == (crc_of(data + 2, header->end) & 0xFFFF);
}

static bool is_block_5(const char *data, size_t room, uint64_t type, block *header) {
    if (room <= 4)
        return false;
    *header = (block){.next = data + 4, .end = data + room};
    uint64_t size = take_number(header);
    if (size > (size_t)(header->end - header->next))
        return false;
    header->end = header->next + size;
    header->type = take_number(header);
    header->flags = take_number(header);
    return header->type == type && number(data, 4) == crc_of(data + 4, header->end);
}

/* Looks at most `reach` bytes back from `offset`, for a header that ends by `end`. */
static bool find_block(const feed *bytes, uint64_t offset, uint64_t reach, uint64_t end,
                       uint64_t type, block *header) {
    bool is_version_5 = type == FILE_5 || type == END_5;
    for (uint64_t back = 0; back <= reach && back <= offset; back++) {
        const char *data = feed_recall(bytes, offset - back);
        if (data && (is_version_5 ? is_block_5 : is_block_4)(data, (size_t)(end - offset + back),
                                                             type, header))
            return true;
    }
    return false;
}

static bool take_crc(block *header, size_t skipped, rar_file *file) {
    if ((size_t)(header->end - header->next) < skipped + 4 * (size_t)file->has_crc)
        return false;
    file->crc = file->has_crc ? (uint32_t)number(header->next + skipped, 4) : 0;
    header->next += skipped + 4 * (size_t)file->has_crc;
    return true;
}

static bool read_file_5(block *header, rar_file *file) {
    enum { HAS_EXTRA = 1, HAS_DATA = 2, HAS_TIME = 2, HAS_CRC = 4, METHOD = 7 << 7 };
    if (header->flags & HAS_EXTRA)
        take_number(header);
    if (header->flags & HAS_DATA)
        take_number(header);
    uint64_t flags = take_number(header);
    take_number(header); /* its size */
    take_number(header); /* its attributes */
    file->has_crc = flags & HAS_CRC;
    bool ok = take_crc(header, flags & HAS_TIME ? 4 : 0, file);
    file->is_stored = (take_number(header) & METHOD) == 0;
    return ok;
}

bool rar_find_file(const feed *bytes, uint64_t offset, bool is_version_5, rar_file *file) {
    enum { BEFORE_CRC_4 = 9 }; /* two sizes and the system */
    *file = (rar_file){.has_crc = true};
    block header;
    return find_block(bytes, offset, FEED_RECALL_BYTES, offset, is_version_5 ? FILE_5 : FILE_4,
                      &header) &&
           (is_version_5 ? read_file_5(&header, file) : take_crc(&header, BEFORE_CRC_4, file));
}

/* libarchive stops somewhere in the end block, or at either edge of it. */
rar_ending rar_find_end(feed *bytes, bool is_version_5) {
    const char *rest = NULL;
    size_t size = feed_peek(bytes, LONGEST_END_BYTES, &rest);
    block end;
    if (!find_block(bytes, bytes->position, LONGEST_END_BYTES, bytes->position + size,
                    is_version_5 ? END_5 : END_4, &end))
        return size == 0 && !is_version_5 ? RAR_STOPS : RAR_IS_CUT;
    return (is_version_5 ? take_number(&end) : end.flags) & MORE_VOLUMES ? RAR_IS_CUT : RAR_ENDS;
}
