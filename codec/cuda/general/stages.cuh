/* The GPU's stages for sections. Their buffers are in global memory, and each stage ends with a
 * barrier. */
#ifndef LCZ_CODEC_CUDA_GENERAL_STAGES_CUH
#define LCZ_CODEC_CUDA_GENERAL_STAGES_CUH

#include "codec/cuda/general/elements.cuh"
#include "codec/cuda/general/matches.cuh"
#include "codec/cuda/general/packing.cuh"
#include "codec/cuda/general/rans.cuh"
#include "codec/cuda/general/sort.cuh"
#include "codec/cuda/launch/workspace.cuh"

/* A decoding block's memory holds a payload, and then its team's buffers. */
LCZ_INLINE size_t general_block_bytes(uint32_t chunk_size) {
    return chunk_size + lcz_whole_lines(team_buffer_bytes(chunk_size));
}

#endif
