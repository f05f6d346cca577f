/* Encodes a span with a base, on the CPU. */
#ifndef LCZ_STREAM_ENCODE_BASED_H
#define LCZ_STREAM_ENCODE_BASED_H

#include "stream/encode_batch.h"

/* Does all that the engine and the fallback do for a span without one. `base_offset` is where the
 * span's first byte stands in the base, or would. */
bool lcz_encode_based(const lcz_encode_plan *plan, const lcz_codec_options *options,
                      int64_t base_offset, lcz_worker *worker, lcz_encoded_span *span,
                      lcz_error *error);

#endif
