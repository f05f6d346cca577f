/* At each place in the innermost feed stands an archive, a further compression, or the rest, which
 * is judged. When a feed has ended, the one around it goes on. */
#include "cli/archive/foreign.h"

#include "cli/archive/foreign_checks.h"
#include "cli/archive/names.h"
#include "cli/archive/spool.h"
#include "cli/archive/stray.h"
#include "cli/messages.h"
#include "cli/transfer.h"
#include "os/descriptor.h"
#include "os/text.h"

#include <errno.h>
#include <inttypes.h>
#include <lcz/lcz.h>
#include <string.h>

/* Past the program of any self-extractor that libarchive knows. */
enum { PROBE_BYTES = 1 << 20 };

static bool fill_from_descriptor(feed *bytes, char *data, size_t capacity, size_t *got) {
    int fd = *(const int *)bytes->user;
    int error = bytes->can_seek ? read_all_at(fd, data, capacity, bytes->end, got)
                                : read_all(fd, data, capacity, got);
    return !error || feed_fail(bytes, "cannot read: %s", strerror(error));
}

static feed *innermost(foreign_archive *foreign) {
    return foreign->depth > 0 ? &foreign->layers[foreign->depth - 1].bytes : &foreign->input;
}

/* Blames the feed if that has failed. */
static bool refuse(const foreign_archive *foreign, const feed *bytes, const char *cause) {
    return fail(foreign->in->name, "%s", *bytes->cause ? bytes->cause : cause);
}

/* With 0 it takes all formats but zip, whose signature any other can hold at its end; mtree, which
 * holds no data; and those that take any input for an archive. */
static struct archive *new_reader(int format) {
    static const int formats[] = {
        ARCHIVE_FORMAT_7ZIP, ARCHIVE_FORMAT_AR,      ARCHIVE_FORMAT_CAB,  ARCHIVE_FORMAT_CPIO,
        ARCHIVE_FORMAT_LHA,  ARCHIVE_FORMAT_ISO9660, ARCHIVE_FORMAT_RAR,  ARCHIVE_FORMAT_RAR_V5,
        ARCHIVE_FORMAT_TAR,  ARCHIVE_FORMAT_XAR,     ARCHIVE_FORMAT_WARC,
    };
    struct archive *archive = archive_read_new();
    bool ok = archive && (format != ARCHIVE_FORMAT_ZIP ||
                          archive_read_support_format_zip_seekable(archive) == ARCHIVE_OK);
    for (size_t i = 0; ok && i < sizeof formats / sizeof *formats; i++)
        if (format == 0 || format == formats[i])
            ok = archive_read_support_format_by_code(archive, formats[i]) != ARCHIVE_FATAL;
    if (!ok)
        archive_read_free(archive);
    return ok ? archive : NULL;
}

/* Returns 0 if the start does not tell. */
static int format_of(const char *start, size_t size) {
    struct archive *probe = new_reader(0);
    struct archive_entry *entry = NULL;
    int format = 0;
    if (probe && archive_read_open_memory(probe, start, size) == ARCHIVE_OK) {
        (void)archive_read_next_header(probe, &entry);
        format = archive_format(probe) & ARCHIVE_FORMAT_BASE_MASK;
    }
    archive_read_free(probe);
    return format;
}

static bool open_archive(foreign_archive *foreign, feed *bytes, int format) {
    foreign->archives++;
    foreign->bytes = bytes;
    foreign->format = format;
    /* Formats that name in Unicode need a locale that can spell it. In such a locale libarchive
     * would also normalise a tar's names; in "C" it leaves their bytes alone. */
    lcz_os_use_utf8(format != ARCHIVE_FORMAT_TAR);
    if (!(foreign->archive = new_reader(format)))
        return fail(foreign->in->name, "out of memory");
    return feed_lend(bytes, foreign->archive) == ARCHIVE_OK ||
           refuse(foreign, bytes, archive_cause(foreign->archive));
}

static bool make_seekable(foreign_archive *foreign, feed **bytes) {
    feed *from = *bytes;
    if (from->can_seek)
        return true;
    if (!spool_open(&foreign->spool))
        return false;
    data_sink sink = spool_sink(&foreign->spool);
    const char *data = NULL;
    for (size_t size = 0; (size = feed_peek(from, 1, &data)) > 0;
         feed_move(from, from->position + size))
        if (!sink.put(sink.user, data, size))
            return false;
    foreign->spooled = feed_seeking(fill_from_descriptor, &foreign->spool, 0, from->position);
    *bytes = &foreign->spooled;
    return !*from->cause || refuse(foreign, from, "");
}

/* A program may hold any signature. Elsewhere one is of an archive that would be left out. */
static bool check_prefix(foreign_archive *foreign, feed *bytes) {
    const char *start = NULL;
    bytes->limit = foreign->zip.first_member;
    bool is_program = feed_peek(bytes, 4, &start) >= 4 &&
                      (memcmp(start, "MZ", 2) == 0 || memcmp(start, "\177ELF", 4) == 0 ||
                       memcmp(start, "#!", 2) == 0);
    stray_bytes prefix = stray_rest(bytes);
    if (*bytes->cause || (prefix.formats && !is_program))
        return refuse(foreign, bytes, "another archive, or a part of one, stands before the zip");
    stray_warn(&prefix, foreign->in->name, "before the zip");
    return true;
}

static bool is_cpio_header(const char *data, size_t size) {
    return size >= 6 && (memcmp(data, "07070", 5) == 0 || memcmp(data, "\xC7\x71", 2) == 0 ||
                         memcmp(data, "\x71\xC7", 2) == 0);
}

static bool refuse_rest(const foreign_archive *foreign, const feed *bytes) {
    return refuse(foreign, bytes,
                  "damaged or truncated: what follows the last member may hold more");
}

/* A V7 tar and a binary cpio have no signature that would be safe to look for everywhere. */
static bool at_old_archive(feed *bytes) {
    const char *data = NULL;
    feed_skip_zeros(bytes);
    size_t size = feed_peek(bytes, TAR_BLOCK_BYTES, &data);
    return is_tar_header(data, size) || is_cpio_header(data, size);
}

static bool pass_rest(foreign_archive *foreign, feed *bytes, uint64_t start) {
    int format = foreign->format;
    /* In other formats libarchive leaves some of the archive itself unread. */
    bool is_outside = bytes != foreign->bytes || format == ARCHIVE_FORMAT_TAR ||
                      format == ARCHIVE_FORMAT_CPIO || format == ARCHIVE_FORMAT_ZIP ||
                      format == ARCHIVE_FORMAT_ISO9660;
    if (is_outside && at_old_archive(bytes))
        return refuse_rest(foreign, bytes);
    stray_bytes rest = stray_rest(bytes);
    bool is_newline = rest.size <= 2 && (rest.recent & 0xFF) == '\n';
    if (*bytes->cause || rest.formats || (rest.size > 0 && !foreign->has_end && !is_newline) ||
        (format == ARCHIVE_FORMAT_TAR && stray_ends_like_tar(&rest, bytes->position - start)))
        return refuse_rest(foreign, bytes);
    if (is_outside)
        stray_warn(&rest, foreign->in->name, "after the archive");
    return true;
}

/* Returns the limit to put back. */
static uint64_t narrow_to(feed *bytes, uint64_t end) {
    uint64_t limit = bytes->limit;
    bytes->limit = end < limit ? end : limit;
    return limit;
}

static stray_bytes take_until(feed *bytes, uint64_t end) {
    uint64_t limit = narrow_to(bytes, end);
    stray_bytes taken = stray_rest(bytes);
    bytes->limit = limit;
    return taken;
}

/* What libarchive leaves unread of the volume, such as a boot image, may hold any signature but
 * that of a further volume. */
static bool pass_image_until(foreign_archive *foreign, feed *bytes, uint64_t end) {
    uint64_t volume_end = foreign->iso.volume_end;
    if (take_until(bytes, end < volume_end ? end : volume_end).formats & STRAY_ISO)
        return refuse_rest(foreign, bytes);
    uint64_t limit = narrow_to(bytes, end);
    bool ok = pass_rest(foreign, bytes, 0);
    bytes->limit = limit;
    return ok;
}

/* A partition that starts before the last file's end is the volume itself, or one of its files. */
static bool pass_end_of_image(foreign_archive *foreign, feed *bytes) {
    for (size_t i = 0; i < foreign->iso.count; i++) {
        const iso_region *region = &foreign->iso.regions[i];
        if (region->start < bytes->position)
            continue;
        if (!pass_image_until(foreign, bytes, region->start))
            return false;
        stray_bytes held = take_until(bytes, region->end);
        if (region->is_table && held.formats)
            return refuse_rest(foreign, bytes);
        if (!region->is_table && held.size > 0) {
            say(SAY_ERROR, foreign->in->name,
                "left out: a partition of %" PRIu64 " bytes at offset %" PRIu64
                ", which is no file of the image",
                bytes->position - region->start, region->start);
            foreign->in_doubt = true;
        }
    }
    return pass_image_until(foreign, bytes, UINT64_MAX);
}

static bool pass_end_of_zip(foreign_archive *foreign, feed *bytes) {
    bytes->limit = foreign->zip.size;
    feed_move(bytes, foreign->zip.end);
    return pass_rest(foreign, bytes, 0);
}

static bool open_zip(foreign_archive *foreign, feed *bytes, bool *found) {
    zip_directory *zip = &foreign->zip;
    *zip = (zip_directory){
        .name = foreign->in->name, .fd = *(const int *)bytes->user, .size = bytes->limit};
    if (!zip_open(zip, found))
        return false;
    if (!*found)
        return true;
    if (!check_prefix(foreign, bytes))
        return false;
    if (zip->count == 0) {
        foreign->archives++;
        foreign->has_end = true;
        return pass_end_of_zip(foreign, bytes);
    }
    bytes->limit = zip->comment;
    feed_move(bytes, zip->origin);
    return open_archive(foreign, bytes, ARCHIVE_FORMAT_ZIP);
}

/* A decoder that is given only the magic number finds a stream cut short, not a foreign one. */
static bool is_lcz(const char *start, size_t size) {
    enum { MAGIC_BYTES = 8 };
    char output[1];
    return size >= MAGIC_BYTES && lcz_decompress(NULL, start, MAGIC_BYTES, output, sizeof output,
                                                 &size) == LCZ_ERROR_TRUNCATED;
}

/* 7z keeps its directory at the end, and zip its members' modes and which of them are links.
 * libarchive takes any start of zeros for an empty tar. */
static bool open_first(foreign_archive *foreign, feed *bytes) {
    const char *start = NULL;
    size_t size = feed_peek(bytes, PROBE_BYTES, &start);
    if (*bytes->cause || is_lcz(start, size))
        return refuse(foreign, bytes,
                      "is in lcz format already; pipe it through lczcat to convert it");
    bool starts_as_zip = size >= 4 && memcmp(start, "PK", 2) == 0 && (start[2] & 0xF8) == 0;
    int format = starts_as_zip ? 0 : format_of(start, size);
    if (format == ARCHIVE_FORMAT_ISO9660)
        iso_layout_read(&foreign->iso, start, size);
    if (format == ARCHIVE_FORMAT_7ZIP)
        return make_seekable(foreign, &bytes) && open_archive(foreign, bytes, format);
    bool is_zip = false;
    if ((format == 0 || format == ARCHIVE_FORMAT_TAR) &&
        (bytes->can_seek || starts_as_zip || memmem(start, size, "PK\3\4", 4)) &&
        !(make_seekable(foreign, &bytes) && open_zip(foreign, bytes, &is_zip)))
        return false;
    if (is_zip || (format != 0 && foreign->spool < 0))
        return is_zip || open_archive(foreign, bytes, format);
    return fail(foreign->in->name, "%s",
                starts_as_zip ? "damaged or truncated: the zip has no directory at its end"
                              : "unrecognized archive format, or a damaged start");
}

static bool enter_layer(foreign_archive *foreign) {
    if (++foreign->depth > MOST_LAYERS)
        return fail(foreign->in->name, "it passes the limit of %d compressions around one another",
                    MOST_LAYERS);
    if (foreign->layers[foreign->depth - 1].is_rpm) {
        say(SAY_ERROR, foreign->in->name,
            "an RPM's headers are not kept, and its digests not checked");
        foreign->in_doubt = true;
    }
    return true;
}

/* Takes one step, and sets *is_over after the last. */
static bool go_on(foreign_archive *foreign, bool *is_over) {
    feed *bytes = innermost(foreign);
    uint64_t start = bytes->position;
    bool is_first = foreign->archives == 0;
    if (!is_first)
        feed_skip_zeros(bytes);
    const char *data = NULL;
    size_t size = feed_peek(bytes, TAR_BLOCK_BYTES, &data);
    if (is_first || foreign->has_end || bytes != foreign->bytes) {
        if (is_tar_header(data, size))
            return open_archive(foreign, bytes, ARCHIVE_FORMAT_TAR);
        if (!is_first && is_cpio_header(data, size))
            return open_archive(foreign, bytes, ARCHIVE_FORMAT_CPIO);
        if (size > 0 && layer_open(&foreign->layers[foreign->depth], bytes))
            return enter_layer(foreign);
    }
    if (is_first)
        return open_first(foreign, bytes);
    if (!pass_rest(foreign, bytes, start))
        return false;
    if (!(*is_over = foreign->depth == 0))
        layer_close(&foreign->layers[--foreign->depth]);
    return true;
}

static bool close_archive(foreign_archive *foreign) {
    feed *bytes = foreign->bytes;
    bool ok = close_and_check(foreign);
    if (!ok || foreign->format == ARCHIVE_FORMAT_TAR || foreign->format == ARCHIVE_FORMAT_CPIO)
        return ok;
    if (foreign->format == ARCHIVE_FORMAT_ISO9660)
        return pass_end_of_image(foreign, bytes);
    /* Of an empty 7z, libarchive consumes not even the signature. */
    if (bytes->position == 0)
        feed_move(bytes, 1);
    return foreign->format == ARCHIVE_FORMAT_ZIP ? pass_end_of_zip(foreign, bytes)
                                                 : pass_rest(foreign, bytes, 0);
}

void foreign_open(foreign_archive *foreign, const source *in) {
    *foreign = (foreign_archive){.in = in, .spool = -1};
    void *fd = (void *)&in->fd;
    foreign->input = source_is_seekable(in)
                         ? feed_seeking(fill_from_descriptor, fd, 0, source_size(in))
                         : feed_in_order(fill_from_descriptor, fd);
}

bool foreign_next(foreign_archive *foreign, struct archive_entry **entry) {
    for (bool is_over = false; !is_over;) {
        if (!foreign->archive) {
            if (!go_on(foreign, &is_over))
                return false;
            continue;
        }
        errno = 0;
        int result = archive_read_next_header(foreign->archive, entry);
        if (result != ARCHIVE_EOF)
            return check_header(foreign, *entry, result);
        if (!close_archive(foreign))
            return false;
    }
    *entry = NULL;
    return true;
}

void foreign_close(foreign_archive *foreign) {
    archive_read_free(foreign->archive);
    while (foreign->depth > 0)
        layer_close(&foreign->layers[--foreign->depth]);
    feed_close(&foreign->input);
    feed_close(&foreign->spooled);
    if (foreign->spool >= 0)
        (void)lcz_os_close(foreign->spool);
    zip_close(&foreign->zip);
    key_set_free(&foreign->accented);
    lcz_os_use_utf8(false);
}
