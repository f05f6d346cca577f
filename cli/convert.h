/* Compressing, restoring and testing one input. */
#ifndef LCZ_CLI_CONVERT_H
#define LCZ_CLI_CONVERT_H

#include "cli/settings.h"
#include "cli/source.h"

bool convert_file(const settings *chosen, const source *in);
bool test_file(const settings *chosen, const source *in);

#endif
