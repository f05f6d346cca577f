/* The GPU engine of a build without CUDA: no device opens, so callers stay on the CPU. */
#include "codec/gpu.h"

static lcz_gpu_status absent(void) {
    return (lcz_gpu_status){LCZ_GPU_ABSENT, "this build of lcz has no CUDA support"};
}

bool lcz_gpu_needs_compiling(int ordinal) {
    (void)ordinal;
    return false;
}

lcz_gpu_status lcz_gpu_open(int ordinal, lcz_gpu **gpu) {
    (void)ordinal;
    *gpu = NULL;
    return absent();
}

void lcz_gpu_close(lcz_gpu *gpu) {
    (void)gpu;
}

const char *lcz_gpu_name(const lcz_gpu *gpu) {
    (void)gpu;
    return "none";
}

lcz_gpu_buffer lcz_gpu_buffer_create(lcz_gpu *gpu, size_t size) {
    (void)gpu, (void)size;
    return (lcz_gpu_buffer){NULL, false};
}

void lcz_gpu_buffer_destroy(lcz_gpu *gpu, lcz_gpu_buffer buffer) {
    (void)gpu, (void)buffer;
}

bool lcz_gpu_pin(lcz_gpu *gpu, void *data, size_t size) {
    (void)gpu, (void)data, (void)size;
    return false;
}

void lcz_gpu_unpin(lcz_gpu *gpu, void *data) {
    (void)gpu, (void)data;
}

lcz_gpu_status lcz_gpu_slot_create(lcz_gpu *gpu, lcz_gpu_slot **slot) {
    (void)gpu;
    *slot = NULL;
    return absent();
}

void lcz_gpu_slot_destroy(lcz_gpu_slot *slot) {
    (void)slot;
}

/* NOLINTBEGIN(readability-non-const-parameter): the header fixes the signatures. */
lcz_gpu_status lcz_gpu_encode(lcz_gpu_slot *slot, const lcz_codec_options *options,
                              const uint8_t *src, size_t size, lcz_chunk *chunks,
                              size_t *records_size) {
    (void)slot, (void)options, (void)src, (void)size, (void)chunks, (void)records_size;
    return absent();
}

lcz_gpu_status lcz_gpu_fetch(lcz_gpu_slot *slot, uint8_t *records) {
    (void)slot, (void)records;
    return absent();
}

lcz_gpu_status lcz_gpu_decode(lcz_gpu_slot *slot, const uint8_t *src, size_t src_size,
                              lcz_gpu_chunk *chunks, size_t count, uint8_t *dst, size_t dst_size) {
    (void)slot, (void)src, (void)src_size, (void)chunks, (void)count, (void)dst, (void)dst_size;
    return absent();
}
/* NOLINTEND(readability-non-const-parameter) */

lcz_gpu_status lcz_gpu_wait(lcz_gpu_slot *slot, lcz_gpu_report *report) {
    (void)slot, (void)report;
    return absent();
}
