/* The paths or members that are asked for: those on the command line, then those of each list. */
#ifndef LCZ_CLI_ARCHIVE_OPERANDS_H
#define LCZ_CLI_ARCHIVE_OPERANDS_H

#include "cli/settings.h"

typedef struct {
    const char **names;
    size_t count, capacity;
    char **lists; /* the texts that names point into, ending with NULL */
} operands;

/* Starts at word `first` of the command line's files. Says why on false. operands_free must follow
 * in either case. */
bool operands_gather(operands *all, const settings *chosen, int first);
void operands_free(operands *all);

#endif
