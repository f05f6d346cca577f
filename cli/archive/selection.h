/* The members that the operands ask for: each names one, and all that is below it. */
#ifndef LCZ_CLI_ARCHIVE_SELECTION_H
#define LCZ_CLI_ARCHIVE_SELECTION_H

#include <stdbool.h>
#include <stddef.h>

typedef struct wanted_name wanted_name;

typedef struct {
    wanted_name *names; /* sorted */
    size_t count;       /* 0 selects all */
} selection;

typedef enum { NOT_SELECTED, SELECTED_WITH_OTHERS, SELECTED_BY_NAME } selection_match;

/* selection_free must follow, also after false, which has said why. */
bool selection_init(selection *wanted, char *const *operands, size_t count);
void selection_free(selection *wanted);

/* Notes the operands that match. Returns false, having said so, if memory runs out. */
bool selection_test(selection *wanted, const char *name, selection_match *match);

/* Reports each operand that has matched nothing, and returns true if there is none. */
bool selection_check_found(const selection *wanted, const char *archive_name);

#endif
