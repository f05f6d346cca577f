/* Lists names, with -v also what tar shows, or one JSON object for each member. */
#include "cli/archive/listing.h"

#include "cli/archive/walk.h"
#include "cli/escape.h"
#include "cli/messages.h"

#include <inttypes.h>
#include <time.h>

static void print_owner(const char *name, int64_t number) {
    if (name && *name)
        print_escaped(stdout, name);
    else
        printf("%" PRId64, number);
}

static void print_details(struct archive_entry *entry) {
    printf("%.10s ", archive_entry_strmode(entry));
    print_owner(archive_entry_uname(entry), archive_entry_uid(entry));
    putchar('/');
    print_owner(archive_entry_gname(entry), archive_entry_gid(entry));

    time_t seconds = archive_entry_mtime(entry);
    struct tm local;
    char date[32] = "?";
    if (localtime_r(&seconds, &local))
        strftime(date, sizeof date, "%F %R", &local);
    printf(" %12" PRId64 " %s ", archive_entry_size(entry), date);
}

static void print_link(const char *words, const char *target) {
    if (!target)
        return;
    fputs(words, stdout);
    print_escaped(stdout, target);
}

static void print_line(const tar_member *member, bool detailed) {
    if (detailed)
        print_details(member->entry);
    print_escaped(stdout, member->name);
    if (detailed) {
        print_link(" -> ", archive_entry_symlink(member->entry));
        print_link(" link to ", archive_entry_hardlink(member->entry));
    }
}

static const char *type_of(struct archive_entry *entry) {
    if (archive_entry_hardlink(entry))
        return "hardlink";
    /* clang-format off */
    switch (archive_entry_filetype(entry)) {
    case AE_IFDIR: return "directory";
    case AE_IFLNK: return "symlink";
    case AE_IFIFO: return "fifo";
    case AE_IFCHR: return "character-device";
    case AE_IFBLK: return "block-device";
    default: return "file";
    }
    /* clang-format on */
}

/* JSON has no way to spell other bytes than UTF-8. */
static void print_json_text(const char *before, const char *key, const char *text) {
    printf("%s\"%s\": ", before, key);
    print_json_string(stdout, text ? text : "");
    if (!text || is_utf8(text))
        return;
    printf(", \"%s_hex\": \"", key);
    for (; *text; text++)
        printf("%02x", (unsigned char)*text);
    putchar('"');
}

static void print_object(const tar_member *member) {
    struct archive_entry *entry = member->entry;
    print_json_text("{", "name", member->name);
    printf(", \"type\": \"%s\", \"size\": %" PRId64 ", \"mode\": %u, \"uid\": %" PRId64
           ", \"gid\": %" PRId64,
           type_of(entry), archive_entry_size(entry), (unsigned)archive_entry_perm(entry),
           archive_entry_uid(entry), archive_entry_gid(entry));
    print_json_text(", ", "user", archive_entry_uname(entry));
    print_json_text(", ", "group", archive_entry_gname(entry));
    printf(", \"mtime\": %" PRId64 ", \"mtime_nsec\": %ld", (int64_t)archive_entry_mtime(entry),
           archive_entry_mtime_nsec(entry));
    const char *hard = archive_entry_hardlink(entry),
               *target = hard ? hard : archive_entry_symlink(entry);
    if (target)
        print_json_text(", ", "target", target);
    putchar('}');
}

typedef struct {
    tar_visitor visitor;
    bool json;
} listing;

static bool print_member(void *user, const tar_member *member) {
    listing *job = user;
    if (job->json)
        print_object(member);
    else
        print_line(member, job->visitor.needs == NEEDS_HEADERS);
    putchar('\n');
    /* main reports it. */
    job->visitor.stop = ferror(stdout);
    return !job->visitor.stop;
}

bool list_members(const settings *chosen, const source *in) {
    bool detailed = chosen->json || messages_shown(SAY_DETAIL);
    listing job = {{print_member, &job, detailed ? NEEDS_HEADERS : NEEDS_NAMES, false},
                   chosen->json};
    return walk_archive(chosen, in, &job.visitor);
}
