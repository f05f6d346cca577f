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
    uint32_t shared_frames; /* how many of the job's are in use */
};

/* What a frame's records add up to, less what its footer says: all zero for a sound frame. */
struct lcz_frame_balance {
    unsigned long long digest;
    uint32_t index_check, skippables;
};

LCZ_DEVICE bool lcz_is_settled(const lcz_frame_balance &balance) {
    return balance.digest == 0 && balance.index_check == 0 && balance.skippables == 0;
}

/* A frame that several blocks check. Its balance starts as zeros, and is whole only once their
 * kernel has ended, so the next kernel judges it. */
struct lcz_shared_frame {
    lcz_frame_balance balance;
    uint64_t footer_offset;
};

/* Each further frame gets one block, and by then there are frames for many blocks. */
enum : uint32_t { LCZ_MAX_SHARED_FRAMES = 32 };

struct lcz_locate_job {
    lcz_buffer_list buffers;
    lcz_buffer_account *accounts;
    lcz_shared_frame *shared_frames; /* of the only buffer, from its last frame to its first */
    lcz_decode_queue *queue;
    size_t capacity; /* of the queue. It may count more items, and then nothing is decoded. */
};

/* For buffers that hold whole streams. Both launches first clear the job's memory. */
cudaError_t lcz_launch_locate_streams(const lcz_locate_job &job, cudaStream_t stream);

/* For buffers that each start with a chunk's record. */
cudaError_t lcz_launch_locate_chunks(const lcz_locate_job &job, cudaStream_t stream);

#endif
