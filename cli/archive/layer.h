/* One compression around an archive, undone as a feed. That ends only once the last checksum has
 * passed, and leaves the outer feed at what follows the last stream. */
#ifndef LCZ_CLI_ARCHIVE_LAYER_H
#define LCZ_CLI_ARCHIVE_LAYER_H

#include "cli/archive/feed.h"

typedef struct {
    feed bytes;
    feed *outer;
    bool is_rpm; /* whose digests nothing checks */

    bool in_stream;
    struct z_stream_s *gzip; /* one of these three */
    struct ZSTD_DCtx_s *zstd;
    struct archive *other;
    bool is_lz4; /* the outermost of what `other` undoes */
} layer;

/* Returns false if no compression starts at the outer feed's position, or that has then failed.
 * After true, `undone` must not move until layer_close. */
bool layer_open(layer *undone, feed *outer);
void layer_close(layer *undone);

#endif
