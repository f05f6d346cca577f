/* Lets one C11 header serve host code and CUDA kernels. */
#ifndef LCZ_FORMAT_PORTABLE_H
#define LCZ_FORMAT_PORTABLE_H

#include "format/strict_float.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __CUDACC__
#define LCZ_INLINE static __host__ __device__ __forceinline__
#elif defined(LCZ_SANITIZED)
/* Forced inlining copies every check of a sanitizer, which doubles the time to build. */
#define LCZ_INLINE static inline __attribute__((unused))
#else
#define LCZ_INLINE static inline __attribute__((always_inline, unused))
#endif

#ifdef __cplusplus
#define LCZ_BEGIN_C extern "C" {
#define LCZ_END_C }
#else
#define LCZ_BEGIN_C
#define LCZ_END_C
#endif

#endif
