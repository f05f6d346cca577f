/* Sizes the memory of the decoding kernels, and queues them. */
#include "codec/cuda/launch/decode.cuh"

#include <algorithm>

cudaError_t lcz_decode_block_bytes(uint32_t pipeline, size_t chunks, uint32_t max_raw_size,
                                   size_t *bytes) {
    const lcz_gpu_decoder &decoder = lcz_pipeline_family(pipeline) == LCZ_FAMILY_GENERAL
                                         ? lcz_general_decoder
                                         : lcz_resident_decoder;
    lcz_grid grid = {};
    LCZ_CUDA_TRY(decoder.full_grid(&grid));
    *bytes = std::min<size_t>(chunks, grid.blocks) *
             decoder.block_bytes(lcz_queue_chunk_size(max_raw_size));
    return cudaSuccess;
}

cudaError_t lcz_decode_launch(lcz_decode_queue *queue, size_t memory_bytes, cudaStream_t stream) {
    for (const lcz_gpu_decoder &decoder : {lcz_resident_decoder, lcz_general_decoder}) {
        lcz_grid grid = {};
        LCZ_CUDA_TRY(decoder.full_grid(&grid));
        LCZ_CUDA_TRY(lcz_launch(decoder.kernel, grid, stream, queue, memory_bytes,
                                lcz_xxh3_default_secret()));
    }
    return cudaSuccess;
}
