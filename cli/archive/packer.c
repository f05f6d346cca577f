/* Joins libarchive's pax writer, an lcz writer and an output file. */
#include "cli/archive/packer.h"

#include "cli/archive/names.h"
#include "cli/escape.h"
#include "cli/failures.h"
#include "cli/messages.h"
#include "cli/transfer.h"
#include "os/text.h"

#include <errno.h>
#include <lcz/archive.h>

/* libarchive writes larger ones, but reads no record from this size on. */
enum { MAX_HEADER_BYTES = 1000000 };

static int write_output(void *user, const void *data, size_t size) {
    const packer *pack = user;
    return pack->abandoned ? ECANCELED : write_all(pack->out.fd, data, size);
}

/* On closing, libarchive adds an end marker, and fills an unfinished member up with zeros. */
static la_ssize_t write_tar(struct archive *from, void *user, const void *data, size_t size) {
    const packer *pack = user;
    return from == pack->current ? archive_write_data(pack->tar, data, size) : ARCHIVE_FATAL;
}

static bool check_lcz(const packer *pack, lcz_status status) {
    return check_status(pack->chosen->context, status, pack->out.name, pack->out.name);
}

/* A writer that has failed repeats its status, even for no bytes. */
static bool fail_to_write(const packer *pack, const char *subject) {
    if (!check_lcz(pack, lcz_writer_write(pack->writer, NULL, 0)))
        return false;
    const char *cause = archive_error_string(pack->tar);
    return fail(subject, "%s",
                cause ? cause : archive_cause(pack->current ? pack->current : pack->tar));
}

static bool open_pax(packer *pack, struct archive **pax, bool is_binary) {
    return ((*pax = archive_write_new()) && archive_write_set_format_pax(*pax) == ARCHIVE_OK &&
            (!is_binary ||
             archive_write_set_format_option(*pax, "pax", "hdrcharset", "BINARY") == ARCHIVE_OK) &&
            archive_write_set_bytes_per_block(*pax, 0) == ARCHIVE_OK &&
            archive_write_open(*pax, pack, NULL, write_tar, NULL) == ARCHIVE_OK) ||
           check_lcz(pack, LCZ_ERROR_MEMORY);
}

static bool open_tar(packer *pack) {
    lcz_context *context = pack->chosen->context;
    if (!check_lcz(pack, lcz_writer_open(context, write_output, pack, &pack->writer)))
        return false;
    struct archive_entry *whole = archive_entry_new();
    if (!whole || !(pack->tar = archive_write_new()) ||
        archive_write_set_format_raw(pack->tar) != ARCHIVE_OK) {
        archive_entry_free(whole);
        return check_lcz(pack, LCZ_ERROR_MEMORY);
    }
    archive_entry_set_filetype(whole, AE_IFREG);
    lcz_seekable *old = pack->old.contents;
    bool ok = (old ? lcz_archive_write_open_append(pack->tar, context, pack->writer, old)
                   : lcz_archive_write_open(pack->tar, context, pack->writer)) == ARCHIVE_OK &&
              archive_write_header(pack->tar, whole) == ARCHIVE_OK;
    archive_entry_free(whole);
    return (ok || fail_to_write(pack, pack->out.name)) && open_pax(pack, &pack->text, false) &&
           open_pax(pack, &pack->binary, true);
}

bool packer_open(packer *pack, const settings *chosen, const source *origin) {
    *pack = (packer){.chosen = chosen};
    bool ok = old_archive_open(&pack->old, chosen);
    const char *old_path = pack->old.real_path, *path = chosen->output ? chosen->output : "-";
    if (!ok || !target_open(&pack->out, old_path ? old_path : path, origin,
                            chosen->append ? old_path != NULL : chosen->force)) {
        old_archive_close(&pack->old);
        return false;
    }
    progress_start(&pack->watch, chosen, origin, pack->out.fd);
    /* The size of another archive says little about the tar that comes of it. */
    pack->watch.input_size = 0;
    if (old_path)
        pack->out.name = path;
    return (target_takes_compressed(&pack->out) && open_tar(pack)) || packer_close(pack, false);
}

/* Without the other times, the same files give the same bytes each time. */
static void settle_times(const settings *chosen, struct archive_entry *entry) {
    archive_entry_unset_atime(entry);
    archive_entry_unset_ctime(entry);
    archive_entry_unset_birthtime(entry);
    if (chosen->has_latest_time && archive_entry_mtime(entry) >= chosen->latest_time)
        archive_entry_set_mtime(entry, (time_t)chosen->latest_time, 0);
}

/* libarchive would mark most other names as binary by itself, but it "mends" CESU-8. */
static bool has_utf8_names(struct archive_entry *entry) {
    const char *names[] = {archive_entry_pathname(entry), archive_entry_hardlink(entry),
                           archive_entry_symlink(entry), archive_entry_uname(entry),
                           archive_entry_gname(entry)};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (names[i] && !is_utf8(names[i]))
            return false;
    return true;
}

static bool turn_to(packer *pack, struct archive *pax) {
    if (pack->current && archive_write_finish_entry(pack->current) != ARCHIVE_OK)
        return fail_to_write(pack, pack->out.name);
    pack->current = pax;
    return true;
}

bool packer_add(packer *pack, struct archive_entry *entry) {
    settle_times(pack->chosen, entry);
    struct archive *pax = has_utf8_names(entry) ? pack->text : pack->binary;
    if (!turn_to(pack, pax))
        return false;
    la_int64_t start = archive_filter_bytes(pax, 0);
    /* pax wants UTF-8, and in this locale libarchive copies it as it is. */
    bool before = lcz_os_use_utf8(true);
    /* libarchive can drop a pax record for lack of memory, and still report success. */
    errno = 0;
    int result = archive_write_header(pax, entry);
    bool lacked_memory = errno == ENOMEM;
    lcz_os_use_utf8(before);
    if (lacked_memory)
        return check_lcz(pack, LCZ_ERROR_MEMORY);
    if (!header_is_good(pax, result))
        return fail_to_write(pack, archive_entry_pathname(entry));
    if (archive_filter_bytes(pax, 0) - start > MAX_HEADER_BYTES)
        return fail(pack->out.name, "%s: its name and attributes pass the limit of %d bytes",
                    archive_entry_pathname(entry), MAX_HEADER_BYTES);
    pack->members++;
    return true;
}

static bool put_data(void *user, const void *data, size_t size) {
    packer *pack = user;
    return archive_write_data(pack->current, data, size) == (la_ssize_t)size ||
           fail_to_write(pack, pack->out.name);
}

data_sink packer_sink(packer *pack) {
    return (data_sink){.put = put_data, .user = pack};
}

static bool finish(packer *pack) {
    if (!turn_to(pack, pack->text))
        return false;
    if (archive_write_close(pack->text) != ARCHIVE_OK ||
        archive_write_close(pack->tar) != ARCHIVE_OK)
        return fail_to_write(pack, pack->out.name);
    return check_lcz(pack, lcz_writer_finish(pack->writer)) &&
           (!pack->old.real_path || old_archive_hand_over(&pack->old, pack->out.fd));
}

static void free_writer(struct archive *archive) {
    if (archive)
        (void)archive_write_close(archive);
    archive_write_free(archive);
}

bool packer_close(packer *pack, bool keep) {
    keep = keep && finish(pack);
    pack->abandoned = !keep;
    pack->current = NULL;
    free_writer(pack->text);
    free_writer(pack->binary);
    free_writer(pack->tar);
    lcz_writer_close(pack->writer);
    progress_stop(&pack->watch);
    if (keep)
        progress_summarise(&pack->watch, pack->out.name);
    else
        target_abandon(&pack->out);
    keep = keep && target_commit(&pack->out, false);
    old_archive_close(&pack->old);
    return keep;
}
