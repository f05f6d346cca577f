/* Cuts chunks between their sections, so that zstd can take the text among numbers. */
#ifndef LCZ_CODEC_ZSTD_DIVIDE_H
#define LCZ_CODEC_ZSTD_DIVIDE_H

#include "codec/zstd/fallback.h"

/* Whether zstd may code these original bytes in less than `stored_size`. */
typedef bool lcz_prospect(void *user, const uint8_t *raw, uint32_t raw_size, uint32_t stored_size);

/* Cuts the span's chunks wherever a section with a prospect meets one without, as far as
 * `chunk_capacity` allows. Each cut adds a header, within what the chunk had saved. Returns whether
 * it has cut any. */
bool lcz_divide_chunks(const lcz_cpu *cpu, lcz_encoded_span *span, lcz_prospect *prospect,
                       void *user);

#endif
