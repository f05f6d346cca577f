/* The members that are asked for: each operand names one, and all that is below it. */
#ifndef LCZ_CLI_ARCHIVE_SELECTION_H
#define LCZ_CLI_ARCHIVE_SELECTION_H

#include "cli/archive/operands.h"
#include "cli/archive/patterns.h"

typedef struct wanted_name wanted_name;

typedef struct {
    bool takes_all; /* but for the exclusions */
    operands given;
    wanted_name *names; /* the literal ones, sorted, and then the patterns */
    size_t literals, count;
    exclusions excluded;
} selection;

typedef enum {
    NOT_SELECTED,
    SELECTED_WITH_OTHERS,
    SELECTED_BY_PATTERN,
    SELECTED_BY_NAME,
} selection_match;

/* selection_free must follow, also after false, which has said why. */
bool selection_init(selection *wanted, const settings *chosen);
void selection_free(selection *wanted);

/* Notes the operands that match. Returns false, having said so, if memory runs out. */
bool selection_test(selection *wanted, const char *name, selection_match *match);

/* Reports each operand that has matched nothing, and returns true if there is none. */
bool selection_check_found(const selection *wanted, const char *archive_name);

#endif
