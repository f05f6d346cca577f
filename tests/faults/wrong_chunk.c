/* An encoder that gets the last byte of a span, or its first payload, wrong. */
#include "tests/faults/wrong_chunk.h"

#include "codec/cpu.h"
#include "tests/faults/wrap.h"
#include "tests/support/check.h"

_Atomic encoder_fault encoder_behaviour;

WRAP(size_t, lcz_cpu_encode_span,
     (lcz_cpu * cpu, const lcz_codec_options *options, const uint8_t *src, uint32_t size,
      uint8_t *records, lcz_chunk *chunks)) {
    encoder_fault fault = encoder_behaviour;
    uint8_t *changed = NULL;
    if (fault == ENCODER_CHANGES_A_BYTE) {
        changed = memcpy(test_alloc(size), src, size);
        changed[size - 1] = (uint8_t)~src[size - 1];
        src = changed;
    }
    size -= fault == ENCODER_DROPS_A_BYTE;
    size_t used = real_lcz_cpu_encode_span(cpu, options, src, size, records, chunks);
    if (fault == ENCODER_SPOILS_A_PAYLOAD)
        records[LCZ_CHUNK_HEADER_BYTES] ^= 1;
    free(changed);
    return used;
}
