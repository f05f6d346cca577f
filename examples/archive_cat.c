/* archive_cat FILE.tar.lcz NAME: writes that member to standard output, and reads little else.
 *
 *     cc archive_cat.c $(pkg-config --cflags --libs lcz-archive) -o archive_cat */
#include <archive.h>
#include <archive_entry.h>
#include <lcz/archive.h>
#include <string.h>

typedef enum { NOT_FOUND, COPIED, FAILED } outcome;

static outcome fail(const char *cause) {
    fprintf(stderr, "archive_cat: %s\n", cause ? cause : "out of memory");
    return FAILED;
}

/* The range is one member or, where the file has no table, many. */
static outcome search_range(lcz_seekable *file, const lcz_member *range, const char *name) {
    struct archive *tar = archive_read_new();
    if (!tar)
        return fail(NULL);
    archive_read_support_format_tar(tar);
    int result = lcz_archive_read_open_range(tar, file, range->offset, range->size);
    outcome found = NOT_FOUND;
    while (found == NOT_FOUND && (result == ARCHIVE_OK || result == ARCHIVE_WARN)) {
        struct archive_entry *entry = NULL;
        result = archive_read_next_header(tar, &entry);
        const char *path =
            result == ARCHIVE_OK || result == ARCHIVE_WARN ? archive_entry_pathname(entry) : NULL;
        if (path && strcmp(path, name) == 0 && (result = archive_read_data_into_fd(tar, 1)) == 0)
            found = COPIED;
    }
    if (found == NOT_FOUND && result != ARCHIVE_EOF)
        found = fail(archive_error_string(tar));
    archive_read_free(tar);
    return found;
}

static outcome search(lcz_seekable *file, const char *name) {
    lcz_members *members = NULL;
    outcome found = lcz_members_open(file, &members) ? fail(NULL) : NOT_FOUND;
    for (lcz_member member = {.struct_size = sizeof member}; found == NOT_FOUND;) {
        if (lcz_members_next(members, &member))
            found = fail(lcz_members_message(members));
        else if (member.size == 0)
            found = fail("no such member");
        else if (!member.name || strcmp(member.name, name) == 0)
            found = search_range(file, &member, name);
    }
    lcz_members_close(members);
    return found;
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("usage: archive_cat FILE.tar.lcz NAME\n", stderr);
        return 2;
    }
    lcz_seekable *file = NULL;
    lcz_status status = lcz_seekable_open(NULL, argv[1], &file);
    outcome found = status ? fail(lcz_strerror(status)) : search(file, argv[2]);
    lcz_seekable_close(file);
    return found != COPIED;
}
