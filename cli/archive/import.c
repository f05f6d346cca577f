/* Converts another archive, member by member. Damage discards the output: a copy with less in it
 * could be taken for the whole. What a tar cannot hold, or lcz cannot check, only costs the status.
 */
#include "cli/archive/import.h"

#include "cli/archive/foreign.h"
#include "cli/archive/packer.h"
#include "cli/archive/spool.h"
#include "cli/archive/waiting_links.h"
#include "cli/messages.h"
#include "os/descriptor.h"

#include <string.h>
#include <zlib.h>

typedef struct {
    foreign_archive foreign;
    packer pack;
    waiting_links waiting;
    key_set linked; /* the files of a cpio that have several names, with their contents */
} conversion;

typedef struct {
    data_sink next;
    uLong crc;
} contents;

static bool note_contents(void *user, const void *data, size_t size) {
    contents *seen = user;
    seen->crc = crc32_z(seen->crc, data, size);
    return seen->next.put(seen->next.user, data, size);
}

static bool is_linked(const conversion *job, struct archive_entry *entry) {
    return job->foreign.format == ARCHIVE_FORMAT_CPIO && archive_entry_nlink(entry) > 1;
}

/* Sets *is_new unless an earlier name of the same file came with the same data. */
static bool copy_data(conversion *job, struct archive_entry *entry, data_sink sink, bool *is_new) {
    *is_new = true;
    if (!is_linked(job, entry))
        return foreign_read(&job->foreign, entry, &sink);
    contents seen = {sink, 0};
    if (!foreign_read(&job->foreign, entry, &(data_sink){.put = note_contents, .user = &seen}))
        return false;
    const uint64_t facts[] = {job->foreign.archives, (uint64_t)archive_entry_dev(entry),
                              (uint64_t)archive_entry_ino64(entry),
                              (uint64_t)archive_entry_size(entry), seen.crc};
    set_key key = key_of_bytes(facts, sizeof facts);
    *is_new = !key_set_has(&job->linked, key);
    /* Only the data of the name that links lead to can stand for theirs. */
    return archive_entry_hardlink(entry) || key_set_add(&job->linked, key) ||
           fail(NULL, "out of memory");
}

/* A header must wait for the data if that decides its size, or whether it is a hard link: cpio may
 * repeat a file's data with each name, and may give two files one number. */
static bool add_after_data(conversion *job, struct archive_entry *entry) {
    int spool = -1;
    if (!spool_open(&spool))
        return false;
    int64_t size = 0;
    bool is_new = true;
    bool ok = copy_data(job, entry, spool_sink(&spool), &is_new) && spool_rewind(spool, &size);
    archive_entry_set_size(entry, is_new ? size : 0);
    if (is_new) {
        archive_entry_copy_hardlink(entry, NULL);
        archive_entry_set_filetype(entry, AE_IFREG);
    }
    data_sink sink = packer_sink(&job->pack);
    ok = ok && packer_add(&job->pack, entry) &&
         (!is_new || copy_descriptor(spool, "a temporary file", &sink));
    (void)lcz_os_close(spool);
    return ok;
}

static bool is_link_with_data(const conversion *job, struct archive_entry *entry) {
    int format = job->foreign.format;
    return (format == ARCHIVE_FORMAT_CPIO || format == ARCHIVE_FORMAT_TAR) &&
           archive_entry_hardlink(entry) && archive_entry_size(entry) > 0 &&
           archive_entry_filetype(entry) != AE_IFLNK;
}

static bool add_member(conversion *job, struct archive_entry *entry) {
    if (is_link_with_data(job, entry) ||
        (member_has_data(entry) && !archive_entry_size_is_set(entry)))
        return add_after_data(job, entry);
    bool is_new = true;
    return packer_add(&job->pack, entry) &&
           (!member_has_data(entry) || copy_data(job, entry, packer_sink(&job->pack), &is_new));
}

static bool add_cpio_member(conversion *job, struct archive_entry *entry) {
    /* libarchive takes any two members with one number for links, as all folders may have. */
    if (archive_entry_filetype(entry) != AE_IFREG)
        archive_entry_copy_hardlink(entry, NULL);
    bool held = false;
    if (!links_hold(&job->waiting, entry, &held))
        return false;
    if (held)
        return true;
    link_group *earlier = links_take(&job->waiting, entry);
    if (earlier)
        archive_entry_copy_hardlink(entry, NULL);
    packer *pack = add_member(job, entry) ? &job->pack : NULL;
    return links_add_group(earlier, pack, archive_entry_pathname(entry));
}

/* What was archived from a pipe or a device may have that type, and data. */
static void settle_type(struct archive_entry *entry) {
    uint32_t type = archive_entry_filetype(entry);
    if (type != AE_IFDIR && type != AE_IFLNK && !archive_entry_hardlink(entry) &&
        archive_entry_size(entry) > 0)
        archive_entry_set_filetype(entry, AE_IFREG);
}

static bool add_entry(conversion *job, struct archive_entry *entry) {
    foreign_archive *foreign = &job->foreign;
    const char *name = archive_entry_pathname(entry);
    /* These are ar's own tables, of symbols and of long names. */
    if (foreign->format == ARCHIVE_FORMAT_AR &&
        (strcmp(name, "/") == 0 || strcmp(name, "//") == 0 || strcmp(name, "/SYM64/") == 0))
        return true;
    settle_type(entry);
    if (archive_entry_filetype(entry) == AE_IFSOCK) {
        say(SAY_ERROR, name, "left out: a tar cannot hold a socket");
        return foreign->in_doubt = true;
    }
    if (member_has_data(entry) && *name && name[strlen(name) - 1] == '/')
        return fail(foreign->in->name, "%s: is a file, but in a tar that name is a directory's",
                    name);
    return (foreign->format == ARCHIVE_FORMAT_CPIO ? add_cpio_member : add_member)(job, entry);
}

static bool add_all(conversion *job) {
    struct archive_entry *entry = NULL;
    for (uint64_t archives = 0; foreign_next(&job->foreign, &entry);
         archives = job->foreign.archives) {
        if (!entry)
            return true;
        /* Numbers of files start afresh in each archive. */
        if ((archives != job->foreign.archives && !links_add_rest(&job->waiting, &job->pack)) ||
            !add_entry(job, entry))
            break;
    }
    return false;
}

bool import_archive(const settings *chosen, const source *in) {
    conversion job = {0};
    if (!packer_open(&job.pack, chosen, in))
        return false;
    foreign_open(&job.foreign, in);
    bool ok = add_all(&job);
    ok = links_add_rest(&job.waiting, ok ? &job.pack : NULL);
    foreign_close(&job.foreign);
    key_set_free(&job.linked);
    return packer_close(&job.pack, source_check_unchanged(in) && ok) && !job.foreign.in_doubt;
}
