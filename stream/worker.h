/* What one thread needs to run the codec. Each member is made on first use. */
#ifndef LCZ_STREAM_WORKER_H
#define LCZ_STREAM_WORKER_H

#include "codec/base/cpu.h"
#include "codec/gpu.h"
#include "codec/zstd/fallback.h"
#include "stream/buffer.h"
#include "stream/error.h"

typedef struct {
    lcz_cpu *cpu;
    lcz_fallback *fallback;
    lcz_differ *differ;
    lcz_gpu_slot *gpu_slot;
    lcz_buffer scratch, base_bytes;
    lcz_buffer warm; /* the staging that it last emptied, and so has in its cache */
} lcz_worker;

/* These return NULL when memory runs out. */
lcz_cpu *lcz_worker_cpu(lcz_worker *worker);
lcz_fallback *lcz_worker_fallback(lcz_worker *worker);
lcz_differ *lcz_worker_differ(lcz_worker *worker);

/* `base` may be NULL. It sets the error only where the base cannot be read, which is
 * LCZ_VERDICT_WRONG_BASE. */
lcz_verdict lcz_worker_decode(lcz_worker *worker, const lcz_base *base, const lcz_chunk *chunk,
                              const uint8_t *payload, uint8_t *dst, lcz_error *error);

void lcz_worker_free(lcz_worker *worker);

#endif
