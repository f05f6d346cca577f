/* Tells the compiler which memory a pointer leads to. */
#ifndef LCZ_CODEC_CUDA_STAGES_SPACES_CUH
#define LCZ_CODEC_CUDA_STAGES_SPACES_CUH

#include "codec/cuda/warp.cuh"

#ifdef __CUDACC__
#define TEAM_FN static __device__ __forceinline__ __attribute__((unused))
#else
#define TEAM_FN static inline __attribute__((unused))
#endif

TEAM_FN void team_is_near(const void *state) {
#ifdef __CUDA_ARCH__
    __builtin_assume(__isShared(state));
#endif
    (void)state;
}

/* Keeps a local variable on the stack, so that it takes no registers from the steps that follow. */
TEAM_FN void team_set_aside(const void *local) {
#ifdef __CUDA_ARCH__
    asm volatile("" ::"l"(local) : "memory");
#endif
    (void)local;
}

TEAM_FN void team_is_far(const void *buffer) {
#ifdef __CUDA_ARCH__
    __builtin_assume(__isGlobal(buffer));
#endif
    (void)buffer;
}

template <typename T> TEAM_FN T *far_pointer(T *buffer) {
    team_is_far(buffer);
    return buffer;
}

/* An address in shared memory. Arithmetic on it takes half the instructions of a pointer's. */
#ifdef __CUDA_ARCH__
typedef uint32_t near_address;
#else
typedef uintptr_t near_address;
#endif

TEAM_FN near_address address_of(const void *near) {
#ifdef __CUDA_ARCH__
    return (near_address)__cvta_generic_to_shared(near);
#else
    return (near_address)near;
#endif
}

template <typename T> TEAM_FN T *near_pointer(near_address address) {
#ifdef __CUDA_ARCH__
    return (T *)__cvta_shared_to_generic(address);
#else
    return (T *)address; // NOLINT(performance-no-int-to-ptr)
#endif
}

/* With plain assignments of vectors in a loop, nvcc 13.0 may never finish compiling. */
TEAM_FN void store_near(near_address address, uint4 vector) {
#ifdef __CUDA_ARCH__
    asm volatile("st.shared.v4.u32 [%0], {%1, %2, %3, %4};" ::"r"(address), "r"(vector.x),
                 "r"(vector.y), "r"(vector.z), "r"(vector.w)
                 : "memory");
#else
    *near_pointer<uint4>(address) = vector;
#endif
}

TEAM_FN uint4 load_near(near_address address) {
#ifdef __CUDA_ARCH__
    uint4 vector;
    asm volatile("ld.shared.v4.u32 {%0, %1, %2, %3}, [%4];"
                 : "=r"(vector.x), "=r"(vector.y), "=r"(vector.z), "=r"(vector.w)
                 : "r"(address)
                 : "memory");
    return vector;
#else
    return *near_pointer<uint4>(address);
#endif
}

/* The address of the entry, of `size` bytes, that byte `index` of `word` selects. */
TEAM_FN near_address near_entry(near_address table, uint32_t word, uint32_t index, uint32_t size) {
#ifdef __CUDA_ARCH__
    return __dp4a(word, size << 8 * index, table);
#else
    return table + (word >> 8 * index & 255) * size;
#endif
}

/* Compiles `work(buffer)` a second time for a buffer in shared memory. */
template <typename T, typename Work> TEAM_FN void in_own_space(T *buffer, Work work) {
#ifdef __CUDA_ARCH__
    if (__isShared(buffer)) {
        work(near_pointer<T>(address_of(buffer)));
        return;
    }
#endif
    work(buffer);
}

#endif
