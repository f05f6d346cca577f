/* The kernels' tuning constants. None changes an output byte, and a compile definition overrides
 * any of them. Thread counts are multiples of 64. Blocks per multiprocessor cap the registers. */
#ifndef LCZ_CODEC_CUDA_TUNING_CUH
#define LCZ_CODEC_CUDA_TUNING_CUH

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
#ifndef LCZ_RESIDENT_BLOCKS_PER_SM
#define LCZ_RESIDENT_BLOCKS_PER_SM 4
#endif
/* How far beyond those in work an encoder of pages brings a chunk into the L2 cache. */
#ifndef LCZ_CHUNKS_AHEAD
#define LCZ_CHUNKS_AHEAD 128
#endif
/* The elements that a decoder of Rice codes takes in one round: 8 or 16. */
#ifndef LCZ_RICE_PART
#define LCZ_RICE_PART 8
#endif
#ifndef LCZ_POLL_NANOSECONDS
#define LCZ_POLL_NANOSECONDS 40
#endif
#ifndef LCZ_GENERAL_BLOCKS_PER_SM
#define LCZ_GENERAL_BLOCKS_PER_SM 4
#endif

#endif
