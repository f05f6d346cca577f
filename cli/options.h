/* The command line. */
#ifndef LCZ_CLI_OPTIONS_H
#define LCZ_CLI_OPTIONS_H

#include "cli/settings.h"

typedef enum { PARSED_RUN, PARSED_HELP, PARSED_VERSION, PARSED_WRONG } parse_result;

/* Fills `chosen`, whose context is already set, and says what is wrong if anything is. It reorders
 * `argv`, and points into it. That array must have room for OPTION_LISTS times `argc` + 1 words. */
enum { OPTION_LISTS = 3 };
parse_result parse_options(settings *chosen, const char *program, int argc, char **argv);

#endif
