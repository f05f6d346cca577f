/* The kernels around the encoder for one buffer that has a base. They first copy the buffer, with
 * some chunks replaced by their differences. Once that copy is encoded, those get their tails. */
#ifndef LCZ_CODEC_CUDA_BASE_DIFFERENCES_CUH
#define LCZ_CODEC_CUDA_BASE_DIFFERENCES_CUH

#include "codec/base/layout.h"
#include "codec/cuda/launch/encode.cuh"

/* What the tail of a chunk of differences needs. */
struct lcz_base_note {
    uint64_t raw_hash;
    lcz_base_form form;
};

struct lcz_base_job {
    const uint8_t *base;
    size_t base_size;
    int64_t base_offset; /* of the buffer's first byte */

    /* lcz_base_lay_out sets the rest. */
    const uint8_t *src;
    size_t size;
    uint8_t *copy;
    lcz_base_view *views; /* by span */
    lcz_base_note *notes; /* by chunk */
    uint8_t *tail_bytes;  /* by chunk: 0 for one that does not use the base */
};

/* Takes over the encoding job's only buffer, and gives it the copy instead. */
static inline void lcz_base_lay_out(lcz_base_job *job, lcz_encode_job *encoding, lcz_arena *arena) {
    lcz_buffer &buffer = encoding->buffers.single;
    const size_t chunks = lcz_pieces(buffer.src_size, encoding->options.chunk_size);
    job->src = buffer.src;
    job->size = buffer.src_size;
    buffer.src = job->copy = arena->take<uint8_t>(job->size);
    job->views = arena->take<lcz_base_view>(lcz_pieces(job->size, LCZ_SPAN_BYTES));
    job->notes = arena->take<lcz_base_note>(chunks);
    encoding->tail_bytes = job->tail_bytes = arena->take<uint8_t>(chunks);
}

/* In the place of lcz_encode_launch, for a buffer that is not empty. */
cudaError_t lcz_encode_with_base(const lcz_base_job &job, const lcz_encode_job &encoding,
                                 cudaStream_t stream);

/* The first of its launches. */
cudaError_t lcz_launch_base_views(const lcz_base_job &job, const lcz_encode_job &encoding,
                                  cudaStream_t stream);

#endif
