/* Headers are looked at again in the feed, just after libarchive has read them. */
#include "cli/archive/foreign_checks.h"

#include "cli/archive/stray.h"
#include "cli/messages.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* All that the last call for a header has consumed. NULL if that is no longer held. */
static const char *recall_header(const foreign_archive *foreign, size_t *size) {
    const feed *bytes = foreign->bytes;
    uint64_t start = bytes->origin + (uint64_t)archive_read_header_position(foreign->archive);
    *size = (size_t)(feed_consumed(bytes, foreign->archive) - start);
    return *size == 0 ? "" : feed_recall(bytes, start);
}

static uint32_t sum_of(const void *data, size_t size) {
    uint32_t sum = 0;
    for (size_t i = 0; i < size; i++)
        sum += ((const unsigned char *)data)[i];
    return sum;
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
    foreign->has_sum = archive_entry_size(entry) > 0;
    return !target || foreign->sum == 0 || foreign->sum == sum_of(target, strlen(target)) ||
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
    foreign->has_sum = false;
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
    case ARCHIVE_FORMAT_WARC:
        check_warc_records(foreign, 1);
        return true;
    case ARCHIVE_FORMAT_AR:
    case ARCHIVE_FORMAT_TAR:
    case ARCHIVE_FORMAT_ZIP:
        return true;
    default:
        return check_name_is_new(foreign, name);
    }
}

typedef struct {
    const data_sink *next;
    uint32_t sum;
} adder;

static bool add_up(void *user, const void *data, size_t size) {
    adder *total = user;
    total->sum += sum_of(data, size);
    return total->next->put(total->next->user, data, size);
}

bool foreign_read(foreign_archive *foreign, struct archive_entry *entry, const data_sink *sink) {
    adder total = {sink, 0};
    const data_sink adding = {.put = add_up, .user = &total};
    const char *cause = NULL;
    if (!copy_member_data(foreign->archive, entry, foreign->has_sum ? &adding : sink, &cause))
        return cause && fail(foreign->in->name, "%s: %s", archive_entry_pathname(entry),
                             *foreign->bytes->cause ? foreign->bytes->cause : cause);
    return !foreign->has_sum || total.sum == foreign->sum || fail_sum(foreign, entry);
}

bool check_end(foreign_archive *foreign) {
    size_t size = 0;
    (void)recall_header(foreign, &size);
    switch (foreign->format) {
    case ARCHIVE_FORMAT_TAR:
        /* With no member before them, zeros may as well be a start that was wiped out. */
        foreign->has_end =
            size >= TAR_END_BYTES && archive_read_header_position(foreign->archive) > 0;
        if (size == 0)
            say(SAY_WARNING, foreign->in->name,
                "the tar has no end marker, so it may be cut short");
        return true;
    case ARCHIVE_FORMAT_WARC:
        check_warc_records(foreign, 0);
        foreign->has_end = false;
        return true;
    default:
        foreign->has_end = foreign->format != ARCHIVE_FORMAT_AR;
        return foreign->zip.next == foreign->zip.count ||
               fail(foreign->in->name, "the zip's directory lists %zu members, but %zu are there",
                    foreign->zip.count, foreign->zip.next);
    }
}
