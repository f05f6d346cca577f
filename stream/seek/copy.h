/* Moves a range of a seekable file into a stream that is being written. */
#ifndef LCZ_STREAM_SEEK_COPY_H
#define LCZ_STREAM_SEEK_COPY_H

#include "stream/encoder.h"

/* The range lies within the original bytes. A failure is left in the encoder's context. */
void lcz_copy_range(lcz_encoder *encoder, lcz_seekable *seekable, uint64_t offset, uint64_t end);

#endif
