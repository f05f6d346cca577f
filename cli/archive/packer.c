/* Joins libarchive's pax writer, an lcz writer and an output file. */
#include "cli/archive/packer.h"

#include "cli/failures.h"
#include "cli/messages.h"
#include "cli/transfer.h"

#include <errno.h>
#include <lcz/archive.h>

/* libarchive writes larger ones, but reads no record from this size on. */
enum { MAX_HEADER_BYTES = 1000000 };

/* On closing, libarchive fills an unfinished member up with zeros. They must not get out. */
static int write_output(void *user, const void *data, size_t size) {
    const packer *pack = user;
    return pack->abandoned ? ECANCELED : write_all(pack->out.fd, data, size);
}

static bool check_lcz(const packer *pack, lcz_status status) {
    return check_status(pack->context, status, pack->out.name, pack->out.name);
}

/* A writer that has failed repeats its status, even for no bytes. */
static bool fail_to_write(const packer *pack, const char *subject) {
    return check_lcz(pack, lcz_writer_write(pack->writer, NULL, 0)) &&
           fail(subject, "%s", archive_cause(pack->tar));
}

static bool open_tar(packer *pack) {
    if (!check_lcz(pack, lcz_writer_open(pack->context, write_output, pack, &pack->writer)))
        return false;
    if (!(pack->tar = archive_write_new()))
        return check_lcz(pack, LCZ_ERROR_MEMORY);
    return lcz_archive_write_open(pack->tar, pack->context, pack->writer) == ARCHIVE_OK ||
           fail_to_write(pack, pack->out.name);
}

bool packer_open(packer *pack, const settings *chosen, const source *origin) {
    *pack = (packer){.context = chosen->context};
    if (!target_open(&pack->out, chosen->output ? chosen->output : "-", origin, chosen->force))
        return false;
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    pack->utf8 = utf8 ? utf8 : LC_GLOBAL_LOCALE;
    progress_start(&pack->watch, chosen, origin, pack->out.fd);
    /* The size of another archive says little about the tar that comes of it. */
    pack->watch.input_size = 0;
    return (target_takes_compressed(&pack->out) && open_tar(pack)) || packer_close(pack, false);
}

bool packer_add(packer *pack, struct archive_entry *entry) {
    /* Without these, the same files give the same bytes each time. */
    archive_entry_unset_atime(entry);
    archive_entry_unset_ctime(entry);
    archive_entry_unset_birthtime(entry);
    /* pax wants UTF-8. In this locale libarchive copies a name that is, and marks any other as
     * binary; both keep their bytes. */
    la_int64_t start = archive_filter_bytes(pack->tar, 0);
    locale_t before = uselocale(pack->utf8);
    /* libarchive can drop a pax record for lack of memory, and still report success. */
    errno = 0;
    int result = archive_write_header(pack->tar, entry);
    bool lacked_memory = errno == ENOMEM;
    uselocale(before);
    if (lacked_memory)
        return check_lcz(pack, LCZ_ERROR_MEMORY);
    if (!header_is_good(pack->tar, result))
        return fail_to_write(pack, archive_entry_pathname(entry));
    if (archive_filter_bytes(pack->tar, 0) - start > MAX_HEADER_BYTES)
        return fail(pack->out.name, "%.200s: its name and attributes pass the limit of %d bytes",
                    archive_entry_pathname(entry), MAX_HEADER_BYTES);
    pack->members++;
    return true;
}

static bool put_data(void *user, const void *data, size_t size) {
    packer *pack = user;
    return archive_write_data(pack->tar, data, size) == (la_ssize_t)size ||
           fail_to_write(pack, pack->out.name);
}

data_sink packer_sink(packer *pack) {
    return (data_sink){.put = put_data, .user = pack};
}

static bool finish(packer *pack) {
    return archive_write_close(pack->tar) == ARCHIVE_OK
               ? check_lcz(pack, lcz_writer_finish(pack->writer))
               : fail_to_write(pack, pack->out.name);
}

bool packer_close(packer *pack, bool keep) {
    keep = keep && finish(pack);
    pack->abandoned = !keep;
    if (pack->tar)
        (void)archive_write_close(pack->tar);
    archive_write_free(pack->tar);
    lcz_writer_close(pack->writer);
    progress_stop(&pack->watch);
    if (pack->utf8 != LC_GLOBAL_LOCALE)
        freelocale(pack->utf8);
    if (!keep) {
        target_abandon(&pack->out);
        return false;
    }
    progress_summarise(&pack->watch, pack->out.name);
    return target_commit(&pack->out, false);
}
