/* Finds the chunks in device buffers, checks all around them, and queues them for decoding. */
#ifndef LCZ_STREAM_DEVICE_LOCATE_CUH
#define LCZ_STREAM_DEVICE_LOCATE_CUH

#include "codec/cuda/launch/buffers.cuh"
#include "codec/cuda/launch/decode.cuh"
#include "lcz/lcz.h"

/* What is known of one buffer. It starts as zeros. */
struct lcz_buffer_account {
    lcz_failure failure; /* a refusal is LCZ_CAUSE_REFUSAL plus a lcz_status */
    uint64_t raw_size;
    /* What the records add up to, less what the footers say: all zero for a sound buffer. Each
     * frame counts with an odd weight of its own, so that an error in one always shows, and errors
     * in several cancel only by design or by rare chance. */
    unsigned long long digest_balance;
    uint32_t index_balance, skippable_balance;
};

struct lcz_locate_job {
    lcz_buffer_list buffers;
    lcz_buffer_account *accounts;
    lcz_decode_queue *queue;
    size_t capacity; /* of the queue. It may count more items, and then nothing is decoded. */
};

/* For buffers that hold whole streams. */
cudaError_t lcz_launch_locate_streams(const lcz_locate_job &job, cudaStream_t stream);

/* For buffers that each start with a chunk's record. */
cudaError_t lcz_launch_locate_chunks(const lcz_locate_job &job, cudaStream_t stream);

#endif
