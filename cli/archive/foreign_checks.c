/* Headers are looked at again in the feed, just after libarchive has read them. */
#include "cli/archive/foreign_checks.h"

#include "cli/archive/rar_blocks.h"
#include "cli/archive/stray.h"
#include "cli/messages.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

/* All that the last call for a header has consumed. NULL if that is no longer held. */
static const char *recall_header(const foreign_archive *foreign, size_t *size) {
    const feed *bytes = foreign->bytes;
    uint64_t start = bytes->origin + (uint64_t)archive_read_header_position(foreign->archive);
    *size = (size_t)(feed_consumed(bytes, foreign->archive) - start);
    return *size == 0 ? "" : feed_recall(bytes, start);
}

static uint32_t add_bytes(uint32_t sum, const void *data, size_t size) {
    for (size_t i = 0; i < size; i++)
        sum += ((const unsigned char *)data)[i];
    return sum;
}

static uint32_t add_crc(uint32_t crc, const void *data, size_t size) {
    return (uint32_t)crc32_z(crc, data, size);
}

static bool fail_sum(const foreign_archive *foreign, struct archive_entry *entry) {
    return fail(foreign->in->name, "%s: its data fails its checksum",
                archive_entry_pathname(entry));
}

/* Some writers add up a symbolic link's target, and others store 0. */
static bool check_cpio_header(foreign_archive *foreign, struct archive_entry *entry) {
    enum { SUM_AT = 102, SUM_DIGITS = 8 };
    if (archive_format(foreign->archive) != ARCHIVE_FORMAT_CPIO_SVR4_CRC)
        return true;
    size_t size = 0;
    const char *header = recall_header(foreign, &size), *target = archive_entry_symlink(entry);
    if (!header)
        return fail(foreign->in->name, "%s: its header passes the limit of %d bytes",
                    archive_entry_pathname(entry), FEED_RECALL_BYTES);
    char digits[SUM_DIGITS + 1] = "";
    foreign->sum = (uint32_t)strtoul(memcpy(digits, header + SUM_AT, SUM_DIGITS), NULL, 16);
    foreign->add_up = archive_entry_size(entry) > 0 ? add_bytes : NULL;
    return !target || foreign->sum == 0 || foreign->sum == add_bytes(0, target, strlen(target)) ||
           fail_sum(foreign, entry);
}

/* Only in RAR 4 is a link's target its data. */
static bool check_rar_header(foreign_archive *foreign, struct archive_entry *entry) {
    const char *name = archive_entry_pathname(entry), *target = archive_entry_symlink(entry);
    bool is_version_5 = foreign->format == ARCHIVE_FORMAT_RAR_V5;
    rar_file file;
    if (!rar_find_file(foreign->bytes, feed_consumed(foreign->bytes, foreign->archive),
                       is_version_5, &file))
        return fail(foreign->in->name, "%s: its header is damaged", name);
    foreign->sum = file.crc;
    foreign->add_up = file.has_crc ? add_crc : NULL;
    if (!file.has_crc && file.is_stored && member_has_data(entry) &&
        archive_entry_size(entry) > 0) {
        say(SAY_ERROR, foreign->in->name, "%s: kept, but its hash is not checked", name);
        foreign->in_doubt = true;
    }
    return !target || is_version_5 || file.crc == add_crc(0, target, strlen(target)) ||
           fail_sum(foreign, entry);
}

static size_t count_in(const char *text, size_t size, const char *word) {
    size_t count = 0;
    for (const char *at = text; (at = memmem(at, size - (size_t)(at - text), word, strlen(word)));
         at++)
        count++;
    return count;
}

/* libarchive passes over each record that is not a named file, and over all digests. */
static void check_warc_records(foreign_archive *foreign, size_t members) {
    size_t size = 0;
    const char *records = recall_header(foreign, &size);
    if (foreign->in_doubt || (records && count_in(records, size, "-Digest:") == 0 &&
                              count_in(records, size, "WARC-Type:") <=
                                  members + count_in(records, size, "WARC-Type: warcinfo")))
        return;
    say(SAY_ERROR, foreign->in->name,
        "a WARC's digests are not checked, and only its records that are named files are kept");
    foreign->in_doubt = true;
}

static bool is_ascii(const char *text) {
    while (*text && !(*text & 0x80))
        text++;
    return !*text;
}

/* libarchive composes the accents of names that are stored in Unicode, so two can become one. */
static bool check_name_is_new(foreign_archive *foreign, const char *name) {
    if (is_ascii(name))
        return true;
    set_key key = key_of_bytes(name, strlen(name));
    if (key_set_has(&foreign->accented, key))
        return fail(foreign->in->name, "%s: two members get this name once accents are composed",
                    name);
    return key_set_add(&foreign->accented, key) || fail(foreign->in->name, "out of memory");
}

/* A warning is harmless only if it is of a name whose bytes can still be had. For a link that fails
 * its CRC in a 7z, there is only the text of one. */
static bool is_read_well(const foreign_archive *foreign, struct archive_entry *entry, int result) {
    if (foreign->format == ARCHIVE_FORMAT_TAR ||
        (foreign->format == ARCHIVE_FORMAT_ZIP && result == ARCHIVE_WARN &&
         !archive_entry_pathname(entry)))
        return header_is_good(foreign->archive, result);
    return result == ARCHIVE_OK &&
           !(foreign->format == ARCHIVE_FORMAT_7ZIP && archive_error_string(foreign->archive));
}

bool check_header(foreign_archive *foreign, struct archive_entry *entry, int result) {
    const char *input = foreign->in->name;
    foreign->add_up = NULL;
    if (!is_read_well(foreign, entry, result))
        return fail(input, "%s", feed_cause(foreign->bytes, foreign->archive));
    if (foreign->format == ARCHIVE_FORMAT_ZIP && !zip_check_member(&foreign->zip, entry))
        return false;
    const char *name = archive_entry_pathname(entry);
    if (!name)
        return fail(input, "%s",
                    errno == ENOMEM ? "out of memory"
                                    : "a member's name is not in the character set that it claims");
    switch (foreign->format) {
    case ARCHIVE_FORMAT_CPIO:
        return check_cpio_header(foreign, entry);
    case ARCHIVE_FORMAT_RAR:
    case ARCHIVE_FORMAT_RAR_V5:
        return check_rar_header(foreign, entry) && check_name_is_new(foreign, name);
    case ARCHIVE_FORMAT_WARC:
        check_warc_records(foreign, 1);
        return true;
    case ARCHIVE_FORMAT_TAR:
        return !is_continued_member(foreign->bytes, foreign->archive) ||
               fail(input, "%s: is continued from another volume", name);
    case ARCHIVE_FORMAT_AR:
    case ARCHIVE_FORMAT_ZIP:
        return true;
    default:
        return check_name_is_new(foreign, name);
    }
}

typedef struct {
    const data_sink *next;
    sum_function add_up;
    uint32_t sum;
} adder;

static bool put_and_add(void *user, const void *data, size_t size) {
    adder *total = user;
    total->sum = total->add_up(total->sum, data, size);
    return total->next->put(total->next->user, data, size);
}

bool foreign_read(foreign_archive *foreign, struct archive_entry *entry, const data_sink *sink) {
    adder total = {sink, foreign->add_up, 0};
    const data_sink adding = {.put = put_and_add, .user = &total};
    const char *cause = NULL;
    if (!copy_member_data(foreign->archive, entry, total.add_up ? &adding : sink, &cause))
        return cause && fail(foreign->in->name, "%s: %s", archive_entry_pathname(entry),
                             *foreign->bytes->cause ? foreign->bytes->cause : cause);
    return !total.add_up || total.sum == foreign->sum || fail_sum(foreign, entry);
}

static void warn_of_no_end(const foreign_archive *foreign) {
    say(SAY_WARNING, foreign->in->name, "it has no end marker, so it may be cut short");
}

static bool check_rar_end(foreign_archive *foreign) {
    rar_ending ending = rar_find_end(foreign->bytes, foreign->format == ARCHIVE_FORMAT_RAR_V5);
    if (!(foreign->has_end = ending != RAR_STOPS))
        warn_of_no_end(foreign);
    return ending != RAR_IS_CUT ||
           fail(foreign->in->name, "truncated or damaged, or one of several volumes");
}

bool close_and_check(foreign_archive *foreign) {
    int format = foreign->format;
    size_t last_size = 0;
    (void)recall_header(foreign, &last_size);
    bool had_members = archive_read_header_position(foreign->archive) > 0;
    if (format == ARCHIVE_FORMAT_WARC)
        check_warc_records(foreign, 0);
    feed_take_back(foreign->bytes, foreign->archive);
    foreign->archive = NULL;
    foreign->has_end = format != ARCHIVE_FORMAT_AR && format != ARCHIVE_FORMAT_WARC;
    switch (format) {
    case ARCHIVE_FORMAT_TAR:
        /* One block of zeros may be a header that was wiped out, and so may any before a member. */
        foreign->has_end = last_size >= TAR_END_BYTES && had_members;
        if (last_size == 0)
            warn_of_no_end(foreign);
        return true;
    case ARCHIVE_FORMAT_RAR:
    case ARCHIVE_FORMAT_RAR_V5:
        return check_rar_end(foreign);
    case ARCHIVE_FORMAT_ZIP:
        return foreign->zip.next == foreign->zip.count ||
               fail(foreign->in->name, "the zip's directory lists %zu members, but %zu are there",
                    foreign->zip.count, foreign->zip.next);
    default:
        return true;
    }
}
