/* The hot functions of the CPU engine, compiled once for each instruction set. */
#ifndef LCZ_CODEC_HOST_BACKEND_H
#define LCZ_CODEC_HOST_BACKEND_H

#include "codec/options.h"

typedef struct {
    uint64_t (*hash)(const uint8_t *bytes, size_t size);
    uint32_t (*payload_check)(const uint8_t *payload, uint32_t padded_size);
} lcz_backend;

extern const lcz_backend lcz_backend_portable;
#ifdef __x86_64__
extern const lcz_backend lcz_backend_avx2;
extern const lcz_backend lcz_backend_avx512;
#endif

#endif
