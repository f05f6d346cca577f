/* A name narrows the sorted operands down, one component at a time, so that neither their number
 * nor their depth costs much. */
#include "cli/archive/selection.h"

#include "cli/archive/names.h"
#include "cli/messages.h"

#include <stdlib.h>
#include <string.h>

static const char wildcards[] = "*?[\\";

struct wanted_name {
    char *plain;
    const char *operand;
    bool is_pattern;
    bool found;
};

static int in_order(const void *left, const void *right) {
    const wanted_name *a = left, *b = right;
    return a->is_pattern != b->is_pattern ? a->is_pattern - b->is_pattern
                                          : strcmp(a->plain, b->plain);
}

static void drop_repeats(selection *wanted) {
    size_t kept = 0;
    for (size_t i = 0; i < wanted->count; i++) {
        if (kept > 0 && in_order(&wanted->names[kept - 1], &wanted->names[i]) == 0) {
            free(wanted->names[i].plain);
        } else {
            wanted->literals += !wanted->names[i].is_pattern;
            wanted->names[kept++] = wanted->names[i];
        }
    }
    wanted->count = kept;
}

bool selection_init(selection *wanted, const settings *chosen) {
    *wanted = (selection){.takes_all = chosen->file_count == 1 && chosen->name_lists.count == 0};
    if (!operands_gather(&wanted->given, chosen, 1) ||
        !exclusions_init(&wanted->excluded, &chosen->excludes))
        return false;
    if (!(wanted->names = calloc(wanted->given.count + 1, sizeof *wanted->names)))
        return fail(NULL, "out of memory");
    for (char *plain = NULL; wanted->count < wanted->given.count; wanted->count++) {
        const char *operand = wanted->given.names[wanted->count];
        /* An unset shell variable must not stand for ".", which is everything. */
        if (!*operand)
            return fail(NULL, "a member's name cannot be empty");
        if (!(plain = plain_name(operand)))
            return fail(NULL, "out of memory");
        wanted->names[wanted->count] =
            (wanted_name){plain, operand, chosen->wildcards && strpbrk(plain, wildcards), false};
    }
    qsort(wanted->names, wanted->count, sizeof *wanted->names, in_order);
    drop_repeats(wanted);
    return true;
}

void selection_free(selection *wanted) {
    for (size_t i = 0; i < wanted->count; i++)
        free(wanted->names[i].plain);
    free(wanted->names);
    exclusions_free(&wanted->excluded);
    operands_free(&wanted->given);
}

/* All from `low` to `high` agree with `plain` before `start`. Returns the first of them that
 * compares with it, up to `end`, as at least `order`. */
static wanted_name *first_from(wanted_name *low, wanted_name *high, const char *plain, size_t start,
                               size_t end, int order) {
    while (low < high) {
        wanted_name *middle = low + (high - low) / 2;
        if (strncmp(middle->plain + start, plain + start, end - start) >= order)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static selection_match match_literals(selection *wanted, const char *plain) {
    selection_match match = NOT_SELECTED;
    wanted_name *low = wanted->names, *high = low + wanted->literals;
    for (size_t start = 0, end = 0;; start = end, end += 1 + strcspn(plain + end + 1, "/")) {
        low = first_from(low, high, plain, start, end, 0);
        high = first_from(low, high, plain, start, end, 1);
        if (low < high && !low->plain[end]) {
            low->found = true;
            match = plain[end] ? SELECTED_WITH_OTHERS : SELECTED_BY_NAME;
        }
        if (low == high || !plain[end])
            return match;
    }
}

/* A wildcard may also stand for the "." that the stored name starts with. */
static bool matches_either(const char *pattern, const char *plain, const char *stored,
                           bool or_folder) {
    return pattern_matches(pattern, plain, or_folder) ||
           (strcmp(plain, stored) != 0 && pattern_matches(pattern, stored, or_folder));
}

static void match_patterns(selection *wanted, const char *plain, const char *stored,
                           selection_match *match) {
    for (size_t i = wanted->literals; i < wanted->count; i++) {
        wanted_name *name = &wanted->names[i];
        if (!matches_either(name->plain, plain, stored, true))
            continue;
        name->found = true;
        if (*match < SELECTED_BY_PATTERN)
            *match = matches_either(name->plain, plain, stored, false) ? SELECTED_BY_PATTERN
                                                                       : SELECTED_WITH_OTHERS;
    }
}

static bool match_operands(selection *wanted, const char *name, selection_match *match) {
    char *plain = plain_name(name), *stored = without_last_slashes(name);
    bool ok = (plain && stored) || fail(NULL, "out of memory");
    if (ok) {
        *match = match_literals(wanted, plain);
        match_patterns(wanted, plain, stored, match);
    }
    free(plain);
    free(stored);
    return ok;
}

bool selection_test(selection *wanted, const char *name, selection_match *match) {
    *match = SELECTED_WITH_OTHERS;
    bool is_excluded = false;
    bool ok = (wanted->takes_all || match_operands(wanted, name, match)) &&
              (*match == NOT_SELECTED || exclusions_test(&wanted->excluded, name, &is_excluded));
    if (is_excluded)
        *match = NOT_SELECTED;
    return ok;
}

bool selection_check_found(const selection *wanted, const char *archive_name) {
    bool ok = true;
    for (size_t i = 0; i < wanted->count; i++) {
        const wanted_name *name = &wanted->names[i];
        if (!name->found)
            ok = fail(archive_name, "%s: no such member%s", name->operand,
                      !name->is_pattern && strpbrk(name->operand, "*?")
                          ? "; a pattern needs --wildcards"
                          : "");
    }
    return ok;
}
