/* Lists names, and with -v also what tar shows. */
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

static bool print_member(void *user, const tar_member *member) {
    tar_visitor *visitor = user;
    bool detailed = visitor->needs == NEEDS_HEADERS;
    if (detailed)
        print_details(member->entry);
    print_escaped(stdout, member->name);
    if (detailed) {
        print_link(" -> ", archive_entry_symlink(member->entry));
        print_link(" link to ", archive_entry_hardlink(member->entry));
    }
    putchar('\n');
    /* main reports it. */
    visitor->stop = ferror(stdout);
    return !visitor->stop;
}

bool list_members(const settings *chosen, const source *in) {
    tar_visitor visitor = {print_member, &visitor,
                           messages_shown(SAY_DETAIL) ? NEEDS_HEADERS : NEEDS_NAMES, false};
    return walk_archive(chosen, in, &visitor);
}
