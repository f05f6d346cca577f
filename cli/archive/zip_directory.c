/* The records are those of PKWARE's APPNOTE.TXT, sections 4.3 and 4.5. */
#include "cli/archive/zip_directory.h"

#include "cli/archive/little_endian.h"
#include "cli/escape.h"
#include "cli/messages.h"
#include "cli/room.h"
#include "cli/transfer.h"

#include <errno.h>
#include <zlib.h>

enum {
    LOCAL_BYTES = 30,
    CENTRAL_BYTES = 46,
    END_BYTES = 22,
    LOCATOR_BYTES = 20,
    END64_BYTES = 56,
    LONGEST_FIELD = 0xFFFF,
    EXTRA_ZIP64 = 0x0001,
    EXTRA_UNICODE_PATH = 0x7075,
};

struct zip_place {
    uint64_t local, central;
};

typedef struct {
    const char *bytes; /* NULL for none */
    size_t size;
} field;

typedef struct {
    uint64_t size, local, next;
    uint32_t crc;
    bool is_stored;
    field name, extra;
    char bytes[CENTRAL_BYTES + 2 * LONGEST_FIELD];
} central_record;

static uint32_t crc_of(field text) {
    return (uint32_t)crc32(0, (const Bytef *)text.bytes, (uInt)text.size);
}

static bool fail_as_damaged(const zip_directory *zip) {
    return fail(zip->name, "the zip's directory is damaged");
}

static bool read_at(const zip_directory *zip, void *data, size_t size, uint64_t offset) {
    size_t got = 0;
    if (offset <= zip->size && (errno = read_all_at(zip->fd, data, size, offset, &got)))
        return fail_errno(zip->name, "cannot read");
    return got == size || fail_as_damaged(zip);
}

static field find_extra(field extra, unsigned wanted) {
    for (size_t size = 0; extra.size >= 4;
         extra = (field){extra.bytes + 4 + size, extra.size - 4 - size}) {
        if ((size = number(extra.bytes + 2, 2)) > extra.size - 4)
            break;
        if (number(extra.bytes, 2) == wanted)
            return (field){extra.bytes + 4, size};
    }
    return (field){NULL, 0};
}

/* A field that is full has its value in the zip64 extra, after those of the full ones before it. */
static uint64_t wide_number(const char *bytes, field *zip64) {
    uint64_t value = number(bytes, 4);
    if (value != UINT32_MAX || zip64->size < 8)
        return value;
    *zip64 = (field){zip64->bytes + 8, zip64->size - 8};
    return number(zip64->bytes - 8, 8);
}

static bool read_central(const zip_directory *zip, uint64_t offset, central_record *record) {
    char *bytes = record->bytes;
    if (!read_at(zip, bytes, CENTRAL_BYTES, offset))
        return false;
    if (memcmp(bytes, "PK\1\2", 4) != 0)
        return fail_as_damaged(zip);
    record->name = (field){bytes + CENTRAL_BYTES, number(bytes + 28, 2)};
    record->extra = (field){record->name.bytes + record->name.size, number(bytes + 30, 2)};
    size_t rest = record->name.size + record->extra.size;
    if (!read_at(zip, bytes + CENTRAL_BYTES, rest, offset + CENTRAL_BYTES))
        return false;
    field zip64 = find_extra(record->extra, EXTRA_ZIP64);
    record->size = wide_number(bytes + 24, &zip64);
    (void)wide_number(bytes + 20, &zip64);
    record->local = zip->origin + wide_number(bytes + 42, &zip64);
    record->crc = (uint32_t)number(bytes + 16, 4);
    record->is_stored = number(bytes + 10, 2) == 0;
    record->next = offset + CENTRAL_BYTES + rest + number(bytes + 32, 2);
    return true;
}

typedef struct {
    uint64_t at; /* of the end record that follows the directory */
    uint64_t count, count_mask, size, offset;
} directory_end;

/* Behind a prefix the locator's offset is wrong, so the place just before it comes first. */
static bool read_end64(const zip_directory *zip, uint64_t locator, directory_end *end) {
    char bytes[END64_BYTES + LOCATOR_BYTES];
    if (locator < END64_BYTES || !read_at(zip, bytes, sizeof bytes, locator - END64_BYTES))
        return locator < END64_BYTES;
    if (memcmp(bytes + END64_BYTES, "PK\6\7", 4) != 0)
        return true;
    uint64_t at = locator - END64_BYTES;
    if (memcmp(bytes, "PK\6\6", 4) != 0 &&
        !read_at(zip, bytes, END64_BYTES, at = number(bytes + END64_BYTES + 8, 8)))
        return false;
    *end = (directory_end){at, number(bytes + 32, 8), UINT64_MAX, number(bytes + 40, 8),
                           number(bytes + 48, 8)};
    return memcmp(bytes, "PK\6\6", 4) == 0 || fail_as_damaged(zip);
}

/* A comment may hold the signature too, but then no directory stands before it. */
static bool find_end(zip_directory *zip, directory_end *end, bool *found) {
    static char tail[END_BYTES + LONGEST_FIELD];
    size_t size = zip->size < sizeof tail ? (size_t)zip->size : sizeof tail;
    if (!read_at(zip, tail, size, zip->size - size))
        return false;
    for (size_t after = size; after >= END_BYTES && !*found; after--) {
        const char *bytes = tail + after - END_BYTES;
        if (memcmp(bytes, "PK\5\6", 4) != 0)
            continue;
        zip->comment = zip->size - size + after;
        zip->end = zip->comment + number(bytes + 20, 2);
        *end = (directory_end){zip->comment - END_BYTES, number(bytes + 10, 2), LONGEST_FIELD,
                               number(bytes + 12, 4), number(bytes + 16, 4)};
        char first[4];
        if (end->at >= LOCATOR_BYTES && !read_end64(zip, end->at - LOCATOR_BYTES, end))
            return false;
        if (zip->end > zip->size || end->size > end->at || end->offset > end->at - end->size)
            continue;
        if (!read_at(zip, first, sizeof first, end->at - end->size))
            return false;
        *found = end->size == 0 || memcmp(first, "PK\1\2", 4) == 0;
    }
    return true;
}

static int by_local(const void *left, const void *right) {
    const zip_place *a = left, *b = right;
    return (a->local > b->local) - (a->local < b->local);
}

/* Without zip64, some writers let the count wrap, and others leave it full. */
bool zip_open(zip_directory *zip, bool *found) {
    static central_record record;
    directory_end end = {0};
    *found = false;
    if (!find_end(zip, &end, found))
        return false;
    if (!*found)
        return true;
    zip->first_member = end.at - end.size;
    zip->origin = zip->first_member - end.offset;
    for (uint64_t at = zip->first_member; at < end.at; at = record.next) {
        if (!read_central(zip, at, &record))
            return false;
        if (!make_room(&zip->places, &zip->capacity, zip->count + 1, sizeof *zip->places))
            return fail(zip->name, "out of memory");
        zip->places[zip->count++] = (zip_place){record.local, at};
    }
    if ((zip->count & end.count_mask) != end.count &&
        !(end.count == LONGEST_FIELD && zip->count > end.count))
        return fail_as_damaged(zip);
    if (zip->count > 0) {
        qsort(zip->places, zip->count, sizeof *zip->places, by_local);
        zip->first_member = zip->places[0].local;
    }
    return true;
}

/* The extra holds a version, the CRC of the name that it stands for, and the name in UTF-8. */
static field name_of(const central_record *record) {
    field unicode = find_extra(record->extra, EXTRA_UNICODE_PATH);
    return unicode.size > 5 && number(unicode.bytes + 1, 4) == crc_of(record->name)
               ? (field){unicode.bytes + 5, unicode.size - 5}
               : record->name;
}

/* Some programs on Windows part components by backslashes. In a name that is not UTF-8, that byte
 * may be half of a character. */
static void set_name(struct archive_entry *entry, field stored, bool from_dos, char *text) {
    memcpy(text, stored.bytes, stored.size);
    text[stored.size] = '\0';
    if (from_dos && !strchr(text, '/') && is_utf8(text))
        for (char *slash = text; (slash = strchr(slash, '\\'));)
            *slash = '/';
    if (stored.size > 0 && text[stored.size - 1] == '/')
        archive_entry_set_filetype(entry, AE_IFDIR);
    archive_entry_copy_pathname(entry, text);
}

static bool check_link(const zip_directory *zip, const central_record *record, uint64_t data,
                       struct archive_entry *entry, char *text) {
    if (record->is_stored && record->size <= LONGEST_FIELD) {
        if (!read_at(zip, text, (size_t)record->size, data))
            return false;
        text[record->size] = '\0';
        archive_entry_copy_symlink(entry, text);
    }
    const char *target = archive_entry_symlink(entry);
    return (target && crc_of((field){target, strlen(target)}) == record->crc) ||
           fail(zip->name, "%s: the link fails its CRC", archive_entry_pathname(entry));
}

bool zip_check_member(zip_directory *zip, struct archive_entry *entry) {
    static central_record record;
    static char local[LOCAL_BYTES + LONGEST_FIELD], text[LONGEST_FIELD + 1];
    if (zip->next == zip->count)
        return fail_as_damaged(zip);
    if (!read_central(zip, zip->places[zip->next++].central, &record) ||
        !read_at(zip, local, LOCAL_BYTES + record.name.size, record.local))
        return false;
    field name = name_of(&record);
    set_name(entry, name, local[5] == 0, text);
    bool name_is_sure = name.bytes != record.name.bytes ||
                        (number(local + 26, 2) == name.size &&
                         memcmp(local + LOCAL_BYTES, name.bytes, name.size) == 0);
    uint64_t local_crc = number(local + 14, 4);
    if (!name_is_sure || (local_crc != 0 && local_crc != record.crc))
        return fail(zip->name, "%s: its header disagrees with the zip's directory", text);
    if (archive_entry_filetype(entry) == AE_IFDIR && record.size > 0)
        return fail(zip->name, "%s: is a directory that holds data", text);
    uint64_t data = record.local + LOCAL_BYTES + number(local + 26, 2) + number(local + 28, 2);
    return archive_entry_filetype(entry) != AE_IFLNK || check_link(zip, &record, data, entry, text);
}

void zip_close(zip_directory *zip) {
    free(zip->places);
}
