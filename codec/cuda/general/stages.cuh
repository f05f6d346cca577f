/* The GPU's stages for sections. Their buffers are in global memory, and each stage ends with a
 * barrier. */
#ifndef LCZ_CODEC_CUDA_GENERAL_STAGES_CUH
#define LCZ_CODEC_CUDA_GENERAL_STAGES_CUH

#include "codec/cuda/general/elements.cuh"
#include "codec/cuda/general/matches.cuh"
#include "codec/cuda/general/packing.cuh"
#include "codec/cuda/general/rans.cuh"
#include "codec/cuda/general/sort.cuh"

#endif
