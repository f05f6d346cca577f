/* Zeros after the last stream, as tapes and bsdtar write them. They cost a warning, except when
 * testing: a crash during an append leaves zeros too. */
#ifndef LCZ_CLI_PADDING_H
#define LCZ_CLI_PADDING_H

#include "cli/settings.h"
#include "cli/source.h"

/* Takes the status of decoding from the front, and gives LCZ_OK if only such zeros were wrong. */
lcz_status forgive_padding(const settings *chosen, const source *in, lcz_status status);

/* As lcz_seekable_open_fd, without the zeros. */
lcz_status open_seekable(const settings *chosen, const source *in, lcz_seekable **file);

#endif
