/* A first look at the input tells its format, and so whether a pipe can be read as it comes. */
#include "cli/archive/foreign.h"

#include "cli/archive/spool.h"
#include "cli/messages.h"
#include "cli/transfer.h"

#include <lcz/lcz.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* More than a block of bzip2, which gives nothing until one is complete. */
enum { BLOCK_BYTES = 2 << 20 };

/* All formats but mtree, which holds no data, and those that take any input for an archive. */
static struct archive *new_reader(void) {
    static const int formats[] = {
        ARCHIVE_FORMAT_7ZIP, ARCHIVE_FORMAT_AR,      ARCHIVE_FORMAT_CAB,  ARCHIVE_FORMAT_CPIO,
        ARCHIVE_FORMAT_LHA,  ARCHIVE_FORMAT_ISO9660, ARCHIVE_FORMAT_RAR,  ARCHIVE_FORMAT_RAR_V5,
        ARCHIVE_FORMAT_TAR,  ARCHIVE_FORMAT_XAR,     ARCHIVE_FORMAT_WARC, ARCHIVE_FORMAT_ZIP,
    };
    struct archive *archive = archive_read_new();
    if (!archive)
        return NULL;
    archive_read_support_filter_all(archive);
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
        /* With half of its support, a zip would be read from the front, and lose its links. */
        if (archive_read_support_format_by_code(archive, formats[i]) == ARCHIVE_FATAL) {
            archive_read_free(archive);
            return NULL;
        }
    }
    /* This also reads on to the checksum that ends a compressed tar. */
    archive_read_set_format_option(archive, "tar", "read_concatenated_archives", "1");
    return archive;
}

static int format_of(const void *start, size_t size) {
    struct archive *probe = new_reader();
    struct archive_entry *entry = NULL;
    int format = 0;
    if (probe && archive_read_open_memory(probe, start, size) == ARCHIVE_OK) {
        (void)archive_read_next_header(probe, &entry);
        format = archive_format(probe) & ARCHIVE_FORMAT_BASE_MASK;
    }
    archive_read_free(probe);
    return format;
}

/* A decoder that is given only the magic number finds a stream cut short, not a foreign one. */
static bool is_lcz(const void *start, size_t size) {
    enum { MAGIC_BYTES = 8 };
    char output[1];
    return size >= MAGIC_BYTES && lcz_decompress(NULL, start, MAGIC_BYTES, output, sizeof output,
                                                 &size) == LCZ_ERROR_TRUNCATED;
}

static la_ssize_t read_pipe(struct archive *archive, void *user, const void **data) {
    foreign_archive *foreign = user;
    size_t got = foreign->unread;
    int error = got > 0 ? 0 : read_all(foreign->fd, foreign->block, BLOCK_BYTES, &got);
    foreign->unread = 0;
    *data = foreign->block;
    if (!error)
        return (la_ssize_t)got;
    archive_set_error(archive, error, "cannot read");
    return ARCHIVE_FATAL;
}

static bool move_to_spool(foreign_archive *foreign, const source *in) {
    data_sink sink = spool_sink(&foreign->spool);
    if (!spool_open(&foreign->spool) || !sink.put(sink.user, foreign->block, foreign->unread) ||
        !copy_descriptor(in->fd, in->name, &sink))
        return false;
    foreign->fd = foreign->spool;
    return true;
}

static bool check_result(const foreign_archive *foreign, const source *in, la_ssize_t result) {
    return result == ARCHIVE_OK || fail(in->name, "%s", archive_cause(foreign->archive));
}

static bool open_file(foreign_archive *foreign, const source *in) {
    if (lseek(foreign->fd, 0, SEEK_SET) != 0)
        return fail_errno(in->name, "cannot seek");
    return check_result(foreign, in,
                        archive_read_open_fd(foreign->archive, foreign->fd, 256 << 10));
}

static bool open_gzip(foreign_archive *foreign, const source *in) {
    if (!(foreign->gzip = gunzip_new(read_pipe, foreign)))
        return fail(in->name, "out of memory");
    return check_result(
        foreign, in, archive_read_open(foreign->archive, foreign->gzip, NULL, gunzip_read, NULL));
}

bool foreign_open(foreign_archive *foreign, const source *in) {
    *foreign = (foreign_archive){
        .archive = new_reader(), .fd = in->fd, .spool = -1, .block = malloc(BLOCK_BYTES)};
    if (!foreign->archive || !foreign->block)
        return fail(in->name, "out of memory");
    bool seeks = source_is_seekable(in);
    int error = read_all(in->fd, foreign->block, BLOCK_BYTES, &foreign->unread);
    if (error)
        return fail(in->name, "cannot read: %s", strerror(error));
    if (is_lcz(foreign->block, foreign->unread))
        return fail(in->name, "is in lcz format already; pipe it through lczcat to convert it");
    foreign->format = format_of(foreign->block, foreign->unread);

    if (is_gzip(foreign->block, foreign->unread))
        return open_gzip(foreign, in);
    if (seeks)
        return open_file(foreign, in);
    /* 7z keeps its directory at the end, and zip its members' modes and which of them are links. */
    if (foreign->format == ARCHIVE_FORMAT_7ZIP || foreign->format == ARCHIVE_FORMAT_ZIP)
        return move_to_spool(foreign, in) && open_file(foreign, in);
    return check_result(foreign, in,
                        archive_read_open(foreign->archive, foreign, NULL, read_pipe, NULL));
}

bool foreign_finish(foreign_archive *foreign, const source *in) {
    const void *unused = NULL;
    la_ssize_t got = foreign->gzip != NULL;
    while (got > 0)
        got = gunzip_read(foreign->archive, foreign->gzip, &unused);
    return check_result(foreign, in, got);
}

void foreign_close(foreign_archive *foreign) {
    archive_read_free(foreign->archive);
    gunzip_free(foreign->gzip);
    free(foreign->block);
    if (foreign->spool >= 0)
        (void)close(foreign->spool);
}
