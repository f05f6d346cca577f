/* --output-dir. Functions that return false have said why. */
#ifndef LCZ_CLI_OUTPUT_FOLDER_H
#define LCZ_CLI_OUTPUT_FOLDER_H

#include "cli/source.h"

/* Makes the folders that lead to `path`, on the disk if `durable`. Refuses the name of an earlier
 * result, since two inputs can now have the same. */
bool make_way_for(char *path, const source *in, bool durable);

bool note_result(const char *path);

#endif
