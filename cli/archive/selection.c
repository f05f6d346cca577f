/* A name is looked up once for each of its components, so many operands cost little. */
#include "cli/archive/selection.h"

#include "cli/archive/names.h"
#include "cli/messages.h"

#include <stdlib.h>
#include <string.h>

struct wanted_name {
    char *plain;
    const char *operand;
    bool found;
};

static int by_name(const void *a, const void *b) {
    return strcmp(((const wanted_name *)a)->plain, ((const wanted_name *)b)->plain);
}

static void drop_repeats(selection *wanted) {
    size_t kept = 0;
    for (size_t i = 0; i < wanted->count; i++)
        if (kept > 0 && by_name(&wanted->names[kept - 1], &wanted->names[i]) == 0)
            free(wanted->names[i].plain);
        else
            wanted->names[kept++] = wanted->names[i];
    wanted->count = kept;
}

bool selection_init(selection *wanted, char *const *operands, size_t count) {
    *wanted = (selection){.names = calloc(count + 1, sizeof *wanted->names)};
    for (char *plain = NULL; wanted->count < count; wanted->count++) {
        const char *operand = operands[wanted->count];
        /* An unset shell variable must not stand for ".", which is everything. */
        if (!*operand)
            return fail(NULL, "a member's name cannot be empty");
        if (!wanted->names || !(plain = plain_name(operand)))
            return fail(NULL, "out of memory");
        wanted->names[wanted->count] = (wanted_name){plain, operand, false};
    }
    if (count > 0)
        qsort(wanted->names, count, sizeof *wanted->names, by_name);
    drop_repeats(wanted);
    return true;
}

void selection_free(selection *wanted) {
    for (size_t i = 0; i < wanted->count; i++)
        free(wanted->names[i].plain);
    free(wanted->names);
}

static bool note_if_wanted(selection *wanted, const wanted_name *key) {
    wanted_name *name = bsearch(key, wanted->names, wanted->count, sizeof *key, by_name);
    if (name)
        name->found = true;
    return name != NULL;
}

bool selection_test(selection *wanted, const char *name, selection_match *match) {
    *match = SELECTED_WITH_OTHERS;
    if (wanted->count == 0)
        return true;
    wanted_name key = {.plain = plain_name(name)};
    if (!key.plain)
        return fail(NULL, "out of memory");
    *match = note_if_wanted(wanted, &key) ? SELECTED_BY_NAME : NOT_SELECTED;
    for (size_t size = strlen(key.plain); size > 0;) {
        const char *slash = memrchr(key.plain, '/', size);
        size = slash ? (size_t)(slash - key.plain) : 0;
        key.plain[size] = '\0';
        if (note_if_wanted(wanted, &key) && *match == NOT_SELECTED)
            *match = SELECTED_WITH_OTHERS;
    }
    free(key.plain);
    return true;
}

bool selection_check_found(const selection *wanted, const char *archive_name) {
    bool ok = true;
    for (size_t i = 0; i < wanted->count; i++)
        if (!wanted->names[i].found)
            ok = fail(archive_name, "%s: no such member", wanted->names[i].operand);
    return ok;
}
