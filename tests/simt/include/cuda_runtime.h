/* Stands in for the CUDA toolkit's header when kernels are compiled for the emulator. */
#ifndef LCZ_TESTS_SIMT_CUDA_RUNTIME_H
#define LCZ_TESTS_SIMT_CUDA_RUNTIME_H

#define LCZ_SIMT 1

#include "tests/simt/arithmetic.h"
#include "tests/simt/runtime.h"
#include "tests/simt/threads.h"

/* NOLINTBEGIN(bugprone-reserved-identifier): the names are CUDA's. */
#define __CUDA_ARCH_LIST__ 750, 860, 900
#define __host__
#define __device__
#define __global__
#define __constant__
#define __grid_constant__
#define __forceinline__ inline
/* Empty, because the C++ library spells an attribute this way. */
#define __noinline__
#define __launch_bounds__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))
/* A host thread runs one block at a time. */
#define __shared__ static thread_local
/* NOLINTEND(bugprone-reserved-identifier) */

#endif
