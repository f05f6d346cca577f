/* Converts another archive, member by member. Any failure discards the output: a copy with less in
 * it could be taken for the whole. */
#include "cli/archive/import.h"

#include "cli/archive/foreign.h"
#include "cli/archive/names.h"
#include "cli/archive/packer.h"
#include "cli/archive/spool.h"
#include "cli/archive/waiting_links.h"
#include "cli/messages.h"

#include <errno.h>
#include <unistd.h>

typedef struct {
    const source *in;
    foreign_archive foreign;
    packer pack;
    waiting_links waiting;
} conversion;

static bool copy_data(const conversion *job, struct archive_entry *entry, data_sink sink) {
    const char *cause = NULL;
    return copy_member_data(job->foreign.archive, entry, &sink, &cause) ||
           (cause && fail(job->in->name, "%s: %s", archive_entry_pathname(entry), cause));
}

/* A tar header holds the size, which a zip inside a compressed file may give only afterwards. */
static bool add_unsized(conversion *job, struct archive_entry *entry) {
    int spool = -1;
    if (!spool_open(&spool))
        return false;
    int64_t size = 0;
    bool ok = copy_data(job, entry, spool_sink(&spool)) && spool_rewind(spool, &size);
    archive_entry_set_size(entry, size);
    data_sink sink = packer_sink(&job->pack);
    ok = ok && packer_add(&job->pack, entry) && copy_descriptor(spool, "a temporary file", &sink);
    (void)close(spool);
    return ok;
}

static bool add_member(conversion *job, struct archive_entry *entry) {
    if (!member_has_data(entry))
        return packer_add(&job->pack, entry);
    if (!archive_entry_size_is_set(entry))
        return add_unsized(job, entry);
    return packer_add(&job->pack, entry) && copy_data(job, entry, packer_sink(&job->pack));
}

static bool add_cpio_member(conversion *job, struct archive_entry *entry) {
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

static bool add_entry(conversion *job, struct archive_entry *entry) {
    const char *name = archive_entry_pathname(entry);
    if (!name)
        return fail(job->in->name, "%s",
                    errno == ENOMEM ? "out of memory"
                                    : "a member's name is not in the character set that it claims");
    if (archive_entry_filetype(entry) == AE_IFSOCK) {
        say(SAY_WARNING, name, "skipped: it is a socket");
        return true;
    }
    return (job->foreign.format == ARCHIVE_FORMAT_CPIO ? add_cpio_member : add_member)(job, entry);
}

static bool add_all(conversion *job) {
    struct archive *archive = job->foreign.archive;
    for (;;) {
        struct archive_entry *entry = NULL;
        errno = 0;
        int result = archive_read_next_header(archive, &entry);
        if (result == ARCHIVE_EOF)
            return foreign_finish(&job->foreign, job->in);
        if (!header_is_good(archive, result))
            return fail(job->in->name, "%s", archive_cause(archive));
        if (!add_entry(job, entry))
            return false;
    }
}

bool import_archive(const settings *chosen, const source *in) {
    conversion job = {.in = in};
    if (!packer_open(&job.pack, chosen, in))
        return false;
    bool ok = foreign_open(&job.foreign, in);
    /* Formats that name in Unicode need a locale that can spell it. In such a locale libarchive
     * would also normalise a tar's names; in "C" it leaves their bytes alone. */
    if (job.foreign.format != ARCHIVE_FORMAT_TAR)
        uselocale(utf8_locale());
    ok = ok && add_all(&job);
    ok = links_add_rest(&job.waiting, ok ? &job.pack : NULL);
    foreign_close(&job.foreign);
    uselocale(LC_GLOBAL_LOCALE);
    return packer_close(&job.pack, source_check_unchanged(in) && ok);
}
