/* XXH3-64 with seed 0 by one thread, and the steps that block_hash.cuh spreads over a block.
 * Include it before any header of format/ that hashes. */
#ifndef LCZ_CODEC_CUDA_PRIMITIVES_XXH3_CUH
#define LCZ_CODEC_CUDA_PRIMITIVES_XXH3_CUH

#include "codec/cuda/primitives/warp.cuh"

#define XXH_STATIC_LINKING_ONLY
#include <string.h>
#include <xxhash.h>

LCZ_DEVICE uint64_t lcz_xxh3(const uint8_t *bytes, uint32_t size);

#if defined(__CUDA_ARCH__) || defined(LCZ_SIMT)
#define LCZ_FORMAT_HASH(bytes, size) lcz_xxh3(bytes, size)
#endif
#include "format/bytes.h"

enum : uint32_t {
    LCZ_XXH3_SHORT_MAX = 240,
    LCZ_XXH3_STRIPE = 64, /* bytes that give each of the eight sums one word */
    LCZ_XXH3_SUMS = 8,
    LCZ_XXH3_BLOCK = 1024, /* bytes between scrambles */
    LCZ_XXH3_SECRET_WORDS = 24,
};

constexpr uint64_t LCZ_XXH_P1 = 0x9E3779B185EBCA87U, LCZ_XXH_P2 = 0xC2B2AE3D27D4EB4FU,
                   LCZ_XXH_P3 = 0x165667B19E3779F9U, LCZ_XXH_P4 = 0x85EBCA77C2B2AE63U,
                   LCZ_XXH_P5 = 0x27D4EB2F165667C5U;
constexpr uint32_t LCZ_XXH_Q1 = 0x9E3779B1U, LCZ_XXH_Q2 = 0x85EBCA77U, LCZ_XXH_Q3 = 0xC2B2AE3DU;

/* A launcher passes it to its kernel by value. Beside the secret it has what a kernel would take
 * many instructions to derive. */
struct __align__(16) lcz_xxh3_secret {
    /* A second copy starts a word later, so that any two neighbours are an aligned vector. */
    uint64_t words[2][LCZ_XXH3_SECRET_WORDS];
    uint64_t last_keys[LCZ_XXH3_SUMS], merge_keys[LCZ_XXH3_SUMS], starts[LCZ_XXH3_SUMS];
};

static inline lcz_xxh3_secret lcz_xxh3_default_secret() {
    lcz_xxh3_secret secret = {{},
                              {},
                              {},
                              {LCZ_XXH_Q3, LCZ_XXH_P1, LCZ_XXH_P2, LCZ_XXH_P3, LCZ_XXH_P4,
                               LCZ_XXH_Q2, LCZ_XXH_P5, LCZ_XXH_Q1}};
    const uint8_t *bytes = (const uint8_t *)secret.words[0];
    XXH3_generateSecret_fromSeed(secret.words[0], 0);
    memcpy(secret.words[1], bytes + 8, sizeof secret.words[0] - 8);
    memcpy(secret.last_keys, bytes + 121, sizeof secret.last_keys);
    memcpy(secret.merge_keys, bytes + 11, sizeof secret.merge_keys);
    return secret;
}

/* In shared memory, because lanes read different words at once, which constant memory serialises.
 */
LCZ_DEVICE lcz_xxh3_secret *lcz_xxh3_keys() {
    __shared__ lcz_xxh3_secret keys;
    return &keys;
}

/* The whole block calls this before it hashes. It ends with a barrier. */
LCZ_DEVICE void lcz_xxh3_init(const lcz_xxh3_secret &secret) {
    if (threadIdx.x < sizeof secret / sizeof(uint4))
        ((uint4 *)lcz_xxh3_keys())[threadIdx.x] = ((const uint4 *)&secret)[threadIdx.x];
    __syncthreads();
}

/* The 8 bytes of the secret at any offset. */
LCZ_DEVICE uint64_t lcz_xxh3_key(uint32_t offset) {
    const uint64_t *words = lcz_xxh3_keys()->words[0] + offset / 8;
    uint32_t bits = offset % 8 * 8;
    return bits == 0 ? words[0] : words[0] >> bits | words[1] << (64 - bits);
}

LCZ_DEVICE uint64_t lcz_xxh3_fold(uint64_t a, uint64_t b) {
    return a * b ^ __umul64hi(a, b);
}

LCZ_DEVICE uint64_t lcz_xxh3_avalanche(uint64_t x) {
    x = (x ^ x >> 37) * 0x165667919E3779F9U;
    return x ^ x >> 32;
}

LCZ_DEVICE uint64_t lcz_xxh3_up_to_3(const uint8_t *bytes, uint32_t size) {
    uint32_t word =
        bytes[size - 1] | size << 8 | (uint32_t)bytes[0] << 16 | (uint32_t)bytes[size / 2] << 24;
    uint64_t x = word ^ (uint32_t)(lcz_xxh3_key(0) ^ lcz_xxh3_key(4));
    x = (x ^ x >> 33) * LCZ_XXH_P2;
    x = (x ^ x >> 29) * LCZ_XXH_P3;
    return x ^ x >> 32;
}

LCZ_DEVICE uint64_t lcz_xxh3_up_to_8(const uint8_t *bytes, uint32_t size) {
    constexpr uint64_t FACTOR = 0x9FB21C651E98DF25U;
    uint64_t x = (uint64_t)lcz_get_le32(bytes) << 32 | lcz_get_le32(bytes + size - 4);
    x ^= lcz_xxh3_key(8) ^ lcz_xxh3_key(16);
    x = (x ^ (x << 49 | x >> 15) ^ (x << 24 | x >> 40)) * FACTOR;
    x = (x ^ ((x >> 35) + size)) * FACTOR;
    return x ^ x >> 28;
}

LCZ_DEVICE uint64_t lcz_xxh3_up_to_16(const uint8_t *bytes, uint32_t size) {
    uint64_t first = lcz_get_le64(bytes) ^ lcz_xxh3_key(24) ^ lcz_xxh3_key(32);
    uint64_t last = lcz_get_le64(bytes + size - 8) ^ lcz_xxh3_key(40) ^ lcz_xxh3_key(48);
    uint64_t swapped = (uint64_t)__byte_perm((uint32_t)first, 0, 0x0123) << 32 |
                       __byte_perm((uint32_t)(first >> 32), 0, 0x0123);
    return lcz_xxh3_avalanche(size + swapped + last + lcz_xxh3_fold(first, last));
}

LCZ_DEVICE uint64_t lcz_xxh3_mix(const uint8_t *bytes, uint32_t key_offset) {
    return lcz_xxh3_fold(lcz_get_le64(bytes) ^ lcz_xxh3_key(key_offset),
                         lcz_get_le64(bytes + 8) ^ lcz_xxh3_key(key_offset + 8));
}

LCZ_DEVICE uint64_t lcz_xxh3_up_to_128(const uint8_t *bytes, uint32_t size) {
    uint64_t sum = size * LCZ_XXH_P1;
    for (uint32_t at = 0; 2 * at < size; at += 16)
        sum += lcz_xxh3_mix(bytes + at, 2 * at) + lcz_xxh3_mix(bytes + size - 16 - at, 2 * at + 16);
    return lcz_xxh3_avalanche(sum);
}

LCZ_DEVICE uint64_t lcz_xxh3_up_to_240(const uint8_t *bytes, uint32_t size) {
    uint64_t sum = size * LCZ_XXH_P1;
#pragma unroll 1
    for (uint32_t at = 0; at + 16 <= size; at += 16) {
        sum += lcz_xxh3_mix(bytes + at, at < 128 ? at : at - 125);
        if (at == 112)
            sum = lcz_xxh3_avalanche(sum);
    }
    return lcz_xxh3_avalanche(sum + lcz_xxh3_mix(bytes + size - 16, 119));
}

/* The steps for longer input follow. `index` names one of the eight sums. */

/* What a stripe adds to a sum: a product from the sum's own word, and its pair's other word. */
LCZ_DEVICE uint64_t lcz_xxh3_term(const uint8_t *stripe, const uint64_t *keys, uint32_t index) {
    const uint64_t keyed = lcz_get_le64(stripe + 8 * index) ^ keys[index];
    return (uint64_t)(uint32_t)keyed * (uint32_t)(keyed >> 32) +
           lcz_get_le64(stripe + 8 * (index ^ 1));
}

LCZ_DEVICE uint64_t lcz_xxh3_last_term(const uint8_t *bytes, uint32_t size, uint32_t index) {
    return lcz_xxh3_term(bytes + size - LCZ_XXH3_STRIPE, lcz_xxh3_keys()->last_keys, index);
}

/* The ordinary stripes end here. They leave 1 to 64 bytes, which a last stripe covers. */
LCZ_DEVICE uint32_t lcz_xxh3_stripes_end(uint32_t size) {
    return (size - 1) / LCZ_XXH3_STRIPE * LCZ_XXH3_STRIPE;
}

LCZ_DEVICE uint64_t lcz_xxh3_scramble_key(uint32_t index) {
    return lcz_xxh3_key(128 + 8 * index);
}

LCZ_DEVICE uint64_t lcz_xxh3_scramble(uint64_t sum, uint64_t key) {
    return (sum ^ sum >> 47 ^ key) * LCZ_XXH_Q1;
}

/* What the finished sums `index` and `index` ^ 1 give to the hash. */
LCZ_DEVICE uint64_t lcz_xxh3_merge(uint64_t sum, uint64_t other, uint32_t index) {
    const uint64_t *keys = lcz_xxh3_keys()->merge_keys;
    return lcz_xxh3_fold(sum ^ keys[index], other ^ keys[index ^ 1]);
}

LCZ_DEVICE uint64_t lcz_xxh3_conclude(uint64_t merged, uint32_t size) {
    return lcz_xxh3_avalanche(size * LCZ_XXH_P1 + merged);
}

static __device__ __noinline__ __attribute__((unused)) uint64_t
lcz_xxh3_serial_sum(const uint8_t *bytes, uint32_t size, uint32_t index) {
    uint64_t sum = lcz_xxh3_keys()->starts[index];
#pragma unroll 1
    for (uint32_t at = 0; at < lcz_xxh3_stripes_end(size); at += LCZ_XXH3_STRIPE) {
        sum += lcz_xxh3_term(
            bytes + at, lcz_xxh3_keys()->words[0] + at % LCZ_XXH3_BLOCK / LCZ_XXH3_STRIPE, index);
        if ((at + LCZ_XXH3_STRIPE) % LCZ_XXH3_BLOCK == 0)
            sum = lcz_xxh3_scramble(sum, lcz_xxh3_scramble_key(index));
    }
    return sum + lcz_xxh3_last_term(bytes, size, index);
}

/* For 1 to LCZ_XXH3_SHORT_MAX bytes. */
LCZ_DEVICE uint64_t lcz_xxh3_short(const uint8_t *bytes, uint32_t size) {
    if (size > 16)
        return size > 128 ? lcz_xxh3_up_to_240(bytes, size) : lcz_xxh3_up_to_128(bytes, size);
    if (size > 8)
        return lcz_xxh3_up_to_16(bytes, size);
    return size > 3 ? lcz_xxh3_up_to_8(bytes, size) : lcz_xxh3_up_to_3(bytes, size);
}

/* For 1 byte or more. Long input is slow here, and only skippable records bring it. */
LCZ_DEVICE uint64_t lcz_xxh3(const uint8_t *bytes, uint32_t size) {
    if (size <= LCZ_XXH3_SHORT_MAX)
        return lcz_xxh3_short(bytes, size);
    uint64_t merged = 0;
#pragma unroll 1
    for (uint32_t index = 0; index < LCZ_XXH3_SUMS; index += 2)
        merged += lcz_xxh3_merge(lcz_xxh3_serial_sum(bytes, size, index),
                                 lcz_xxh3_serial_sum(bytes, size, index + 1), index);
    return lcz_xxh3_conclude(merged, size);
}

#endif
