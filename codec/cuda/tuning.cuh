/* The kernels' tuning constants. None changes an output byte, and a compile definition overrides
 * any of them. Thread counts are multiples of 64. */
#ifndef LCZ_CODEC_CUDA_TUNING_CUH
#define LCZ_CODEC_CUDA_TUNING_CUH

/* Each kernel's threads, and the blocks that must fit a multiprocessor, which cap its registers
 * and divide its shared memory. */
#ifndef LCZ_SURVEY_THREADS
#define LCZ_SURVEY_THREADS 256
#endif
#ifndef LCZ_SURVEY_BLOCKS_PER_SM
#define LCZ_SURVEY_BLOCKS_PER_SM 4
#endif
#ifndef LCZ_PLAN_THREADS
#define LCZ_PLAN_THREADS 64
#endif
/* Up to this many regions run at once, so that only the wait for one counts. They get wider blocks,
 * and those set the cap on registers. */
#ifndef LCZ_PLAN_FEW_REGIONS
#define LCZ_PLAN_FEW_REGIONS 512
#endif
#ifndef LCZ_PLAN_WIDE_THREADS
#define LCZ_PLAN_WIDE_THREADS 192
#endif
#ifndef LCZ_PLAN_BLOCKS_PER_SM
#define LCZ_PLAN_BLOCKS_PER_SM 4
#endif
#define LCZ_CODER_THREADS 128 /* fixed: a slice is cut for four warps */
#ifndef LCZ_CODER_BLOCKS_PER_SM
#define LCZ_CODER_BLOCKS_PER_SM 4
#endif

/* An encoding block holds payloads back until their offsets are known: at most this many, in the
 * room of this many chunks. */
#ifndef LCZ_HELD_PAYLOADS
#define LCZ_HELD_PAYLOADS 8
#endif
#ifndef LCZ_PAYLOAD_BUFFERS
#define LCZ_PAYLOAD_BUFFERS 4
#endif

/* 1: ask the L2 cache for a block's next chunk or slice while it works on this one. */
#ifndef LCZ_PREFETCH
#define LCZ_PREFETCH 1
#endif

/* 1: mark the output as first to leave the L2 cache, so that scratch data stays in it. */
#ifndef LCZ_STREAMING
#define LCZ_STREAMING 1
#endif

#endif
