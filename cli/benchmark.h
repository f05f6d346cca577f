/* -b. */
#ifndef LCZ_CLI_BENCHMARK_H
#define LCZ_CLI_BENCHMARK_H

#include "cli/settings.h"
#include "cli/source.h"

bool benchmark_file(const settings *chosen, const source *in);

#endif
