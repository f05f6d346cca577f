/* A list's names are taken as they stand, with no quoting. It may come from find -print0, or from
 * an editor on Windows. */
#include "cli/archive/operands.h"

#include "cli/messages.h"
#include "cli/room.h"
#include "cli/source.h"
#include "cli/transfer.h"

#include <errno.h>

static bool add_name(operands *all, const char *name) {
    if (!make_room(&all->names, &all->capacity, all->count + 1, sizeof *all->names))
        return fail(NULL, "out of memory");
    all->names[all->count++] = name;
    return true;
}

/* Ends the text with a zero byte, which *size does not count. */
static bool read_text(const source *in, char **text, size_t *size) {
    enum { STEP_BYTES = 64 << 10 };
    size_t capacity = 0;
    for (size_t got = STEP_BYTES; got == STEP_BYTES; *size += got)
        if (!make_room(text, &capacity, *size + STEP_BYTES, 1) ||
            (errno = read_all(in->fd, *text + *size, STEP_BYTES, &got)))
            return fail_errno(in->name, "cannot read");
    (*text)[*size] = '\0';
    return true;
}

/* A name of its own may end with a carriage return, but then not every line does. */
static bool has_crlf_lines(const char *text) {
    const char *end = strchr(text, '\n');
    if (!end)
        return false;
    while (end && end > text && end[-1] == '\r')
        end = strchr(end + 1, '\n');
    return !end;
}

static void end_lines(char *text) {
    bool crlf = has_crlf_lines(text);
    if (strncmp(text, "\xEF\xBB\xBF", 3) == 0) {
        memset(text, 0, 3);
        text += 3;
    }
    for (char *end = NULL; (end = strchr(text, '\n')); text = end + 1)
        memset(end - crlf, 0, 1U + crlf);
}

static bool add_list(operands *all, const settings *chosen, size_t number) {
    source in;
    if (!source_open(&in, chosen->name_lists.words[number], true))
        return false;
    size_t size = 0;
    bool ok = read_text(&in, &all->lists[number], &size);
    source_close(&in);
    char *text = all->lists[number];
    if (ok && !chosen->null_lists && strlen(text) == size)
        end_lines(text);
    for (size_t at = 0; ok && at < size; at += strlen(text + at) + 1)
        ok = !text[at] || add_name(all, text + at);
    return ok;
}

bool operands_gather(operands *all, const settings *chosen, int first) {
    *all = (operands){.lists = calloc(chosen->name_lists.count + 1, sizeof *all->lists)};
    bool ok = all->lists || fail(NULL, "out of memory");
    for (int i = first; ok && i < chosen->file_count; i++)
        ok = add_name(all, chosen->files[i]);
    for (size_t i = 0; ok && i < chosen->name_lists.count; i++)
        ok = add_list(all, chosen, i);
    return ok;
}

void operands_free(operands *all) {
    for (char **list = all->lists; list && *list; list++)
        free(*list);
    free(all->lists);
    free(all->names);
}
