/* The kernels' tuning constants. None changes an output byte. Thread counts are multiples of 64.
 * Blocks per multiprocessor cap the registers. */
#ifndef LCZ_CODEC_CUDA_TUNING_CUH
#define LCZ_CODEC_CUDA_TUNING_CUH

enum : unsigned {
    LCZ_SURVEY_THREADS = 256,
    LCZ_SURVEY_BLOCKS_PER_SM = 4,
    LCZ_PLAN_THREADS = 64,
    /* Up to this many regions run at once, so that only the wait for one counts. They get wider
     * blocks, and those set the cap on registers. */
    LCZ_PLAN_FEW_REGIONS = 512,
    LCZ_PLAN_WIDE_THREADS = 192,
    LCZ_PLAN_BLOCKS_PER_SM = 4,
    LCZ_RESIDENT_BLOCKS_PER_SM = 4,
    /* How far ahead of its own an encoder of pages brings a chunk into the L2 cache. */
    LCZ_CHUNKS_AHEAD = 128,
    LCZ_POLL_NANOSECONDS = 40,
    LCZ_GENERAL_BLOCKS_PER_SM = 4,
};

#endif
