/* The GPU engine for data in host memory: a batch goes up, through the kernels and back down.
 *
 * A slot runs one batch at a time on its own CUDA stream, so the phases of several slots overlap.
 * Any thread may use a slot, one at a time. No call changes the thread's current CUDA device. */
#ifndef LCZ_CODEC_GPU_H
#define LCZ_CODEC_GPU_H

#include "codec/options.h"

LCZ_BEGIN_C

typedef enum {
    LCZ_GPU_OK = 0,
    LCZ_GPU_ABSENT,    /* no CUDA in this build, no driver, or no such device */
    LCZ_GPU_NO_MEMORY, /* on the host or on the device */
    LCZ_GPU_FAILED,    /* the batch is lost, but its input is intact */
} lcz_gpu_code;

typedef struct {
    lcz_gpu_code code;
    const char *reason; /* static text, never NULL */
} lcz_gpu_status;

typedef struct lcz_gpu lcz_gpu;
typedef struct lcz_gpu_slot lcz_gpu_slot;

/* Whether the GPU is there, but this build has no machine code for it. The driver would then
 * compile the kernels at their first use, which takes minutes and cannot be stopped. */
bool lcz_gpu_needs_compiling(int ordinal);

/* Loads the driver and starts a context, which takes about a quarter of a second. */
lcz_gpu_status lcz_gpu_open(int ordinal, lcz_gpu **gpu);
/* Destroy the device's slots and free its host buffers first. Accepts NULL. */
void lcz_gpu_close(lcz_gpu *gpu);
const char *lcz_gpu_name(const lcz_gpu *gpu);

/* Batches may lie in any host memory, but only pinned memory is copied at full speed and without
 * blocking the caller. */
typedef struct {
    uint8_t *data; /* NULL when memory ran out */
    bool pinned;   /* false when the driver refused to pin */
} lcz_gpu_buffer;

lcz_gpu_buffer lcz_gpu_buffer_create(lcz_gpu *gpu, size_t size);
void lcz_gpu_buffer_destroy(lcz_gpu *gpu, lcz_gpu_buffer buffer);

/* Pins memory that the caller allocated, and tells whether it could. Unpin it before freeing. */
bool lcz_gpu_pin(lcz_gpu *gpu, void *data, size_t size);
void lcz_gpu_unpin(lcz_gpu *gpu, void *data);

/* The slot's two device buffers grow to fit the largest batch that it meets. Its workspace takes at
 * most 14 times that batch, or 224 MiB if that is more. */
lcz_gpu_status lcz_gpu_slot_create(lcz_gpu *gpu, lcz_gpu_slot **slot);
/* Waits for a batch in flight. Accepts NULL. */
void lcz_gpu_slot_destroy(lcz_gpu_slot *slot);

/* Encodes `size` bytes, at least 1, as spans of which only the last may be short, and waits for the
 * kernels. `chunks` gets ceil(size / chunk_size) entries. The records stay on the device, so that
 * the caller can choose their place once it knows *records_size. */
lcz_gpu_status lcz_gpu_encode(lcz_gpu_slot *slot, const lcz_codec_options *options,
                              const uint8_t *src, size_t size, lcz_chunk *chunks,
                              size_t *records_size);

/* Starts downloading them. After lcz_gpu_wait, `records` holds what lcz_cpu_encode_span gives for
 * each span, back to back; the bytes left for chunk headers are unspecified. */
lcz_gpu_status lcz_gpu_fetch(lcz_gpu_slot *slot, uint8_t *records);

typedef struct {
    lcz_chunk chunk;       /* keeps the limits of format/chunk.h */
    size_t payload_offset; /* of the padded payload, in `src` */
    size_t raw_offset;     /* of the decoded bytes, in `dst` */
    lcz_verdict verdict;   /* set by lcz_gpu_wait */
} lcz_gpu_chunk;

/* Starts decoding `count` chunks, at least 1. All of `src` is uploaded and all of `dst` is
 * overwritten; bytes outside the chunks with a good verdict are unspecified. A zstd chunk gets
 * LCZ_VERDICT_HOST_ONLY. All three buffers belong to the slot until lcz_gpu_wait returns. */
lcz_gpu_status lcz_gpu_decode(lcz_gpu_slot *slot, const uint8_t *src, size_t src_size,
                              lcz_gpu_chunk *chunks, size_t count, uint8_t *dst, size_t dst_size);

typedef struct {
    float start, end; /* CUDA event times, in milliseconds since lcz_gpu_open */
} lcz_gpu_phase;

typedef struct {
    size_t size;                             /* bytes written to `records` or `dst` */
    lcz_gpu_phase upload, kernels, download; /* a copy's includes its wait for the link */
} lcz_gpu_report;

/* Finishes what lcz_gpu_fetch or lcz_gpu_decode started. */
lcz_gpu_status lcz_gpu_wait(lcz_gpu_slot *slot, lcz_gpu_report *report);

LCZ_END_C

#endif
