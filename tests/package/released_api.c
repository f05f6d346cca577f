/* The numbers and layouts that programs built against version 1 have compiled in. Lines are only
 * ever added. */
#include <lcz/archive.h>
#include <lcz/cuda.h>

#define KEPT(claim) _Static_assert(claim, "released programs rely on " #claim)
#define KEPT_AT(type, member, offset) KEPT(offsetof(type, member) == (offset))

KEPT(LCZ_OK == 0 && LCZ_ERROR_NOT_LCZ == 1 && LCZ_ERROR_CORRUPT == 2 && LCZ_ERROR_TRUNCATED == 3);
KEPT(LCZ_ERROR_UNSUPPORTED == 4 && LCZ_ERROR_ARGUMENT == 5 && LCZ_ERROR_MEMORY == 6);
KEPT(LCZ_ERROR_READ == 7 && LCZ_ERROR_WRITE == 8 && LCZ_ERROR_OUTPUT_FULL == 9);
KEPT(LCZ_ERROR_NO_GPU == 10 && LCZ_ERROR_GPU == 11 && LCZ_ERROR_HOST_ONLY == 12);
KEPT(LCZ_ERROR_CANCELLED == 13 && LCZ_ERROR_VERIFY == 14 && LCZ_ERROR_NOT_SEEKABLE == 15);
KEPT(LCZ_ERROR_NO_BASE == 16 && LCZ_ERROR_WRONG_BASE == 17);

KEPT(LCZ_PARAM_LEVEL == 1 && LCZ_PARAM_CHUNK_SIZE == 2 && LCZ_PARAM_TYPE_WIDTH == 3);
KEPT(LCZ_PARAM_BIG_ENDIAN == 4 && LCZ_PARAM_ROW == 5 && LCZ_PARAM_GPU_DECODABLE == 6);
KEPT(LCZ_PARAM_BASE_OFFSET == 7);
KEPT(LCZ_PARAM_THREADS == 32 && LCZ_PARAM_DEVICE == 33 && LCZ_PARAM_GPU_INDEX == 34);
KEPT(LCZ_PARAM_MEMORY == 35 && LCZ_PARAM_VERIFY == 36 && LCZ_PARAM_MAX_OUTPUT == 37);
KEPT(LCZ_PARAM_SPARSE == 64 && LCZ_PARAM_PASS_THROUGH == 65 && LCZ_PARAM_FLUSH_MS == 66);

KEPT(LCZ_DEVICE_CPU == 0 && LCZ_DEVICE_GPU == 1 && LCZ_DEVICE_AUTO == 2);
KEPT(LCZ_STAT_ORIGINAL_BYTES == 1 && LCZ_STAT_COMPRESSED_BYTES == 2 && LCZ_STAT_GPU_BYTES == 3);
KEPT(LCZ_STAT_CHUNKS == 4 && LCZ_STAT_FRAMES == 5 && LCZ_STAT_ERRNO == 6);
KEPT(LCZ_STAT_TRAILING_ZEROS == 7);
KEPT(LCZ_LOSS_ZEROED == 1 && LCZ_LOSS_UNKNOWN == 2 && LCZ_LOSS_DOUBTFUL == 3);
KEPT(LCZ_RECORD_MAX_SIZE == 1048576 && LCZ_CHUNK_MAX_SIZE == 2097152);
KEPT(LCZ_RECORD_KIND_MEMBERS == 1 && LCZ_RECORD_KIND_USER == 65536);
KEPT(LCZ_RECORD_KIND_LOSS == 2);

KEPT_AT(lcz_batch_times, upload_start, 8);
KEPT_AT(lcz_batch_times, upload_end, 16);
KEPT_AT(lcz_batch_times, kernels_end, 24);
KEPT_AT(lcz_batch_times, download_start, 32);
KEPT_AT(lcz_batch_times, download_end, 40);

/* These stand in arrays, or are passed by value, so they cannot grow. */
KEPT(sizeof(lcz_cuda_result) == 24);
KEPT_AT(lcz_cuda_result, error_offset, 8);
KEPT_AT(lcz_cuda_result, status, 16);

#if SIZE_MAX == UINT64_MAX
KEPT(sizeof(lcz_cuda_workspace) == 16 && sizeof(lcz_cuda_buffer) == 32);
KEPT_AT(lcz_cuda_workspace, size, 8);
KEPT(sizeof(lcz_cuda_base) == 16);
KEPT_AT(lcz_cuda_base, size, 8);
KEPT_AT(lcz_cuda_buffer, src_size, 8);
KEPT_AT(lcz_cuda_buffer, dst, 16);
KEPT_AT(lcz_cuda_buffer, dst_capacity, 24);
KEPT(sizeof(lcz_cuda_range) == 24 && LCZ_CUDA_HEAD_SIZE == 64);
KEPT_AT(lcz_cuda_range, size, 8);
KEPT_AT(lcz_cuda_range, dst, 16);

/* These may grow at their ends. */
KEPT_AT(lcz_chunk_info, offset, 8);
KEPT_AT(lcz_chunk_info, compressed_offset, 16);
KEPT_AT(lcz_chunk_info, checksum, 24);
KEPT_AT(lcz_chunk_info, size, 32);
KEPT_AT(lcz_chunk_info, compressed_size, 36);
KEPT_AT(lcz_chunk_info, pipeline, 40);
KEPT_AT(lcz_record_info, offset, 8);
KEPT_AT(lcz_record_info, stream_offset, 16);
KEPT_AT(lcz_record_info, kind, 24);
KEPT_AT(lcz_record_info, size, 28);
KEPT_AT(lcz_member, name, 8);
KEPT_AT(lcz_member, offset, 16);
KEPT_AT(lcz_member, size, 24);
#endif
