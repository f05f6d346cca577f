/* One back end. The build compiles this file once for each instruction set. */
#include "codec/cpu/backend.h"
#include "codec/cpu/pages.h"
#include "codec/planner/survey.h"
#include "codec/sections/chunk_decode.h"
#include "codec/sections/chunk_encode.h"

#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

static uint64_t hash(const uint8_t *bytes, size_t size) {
    return XXH3_64bits(bytes, size);
}

static uint32_t payload_check(const uint8_t *payload, uint32_t padded_size) {
    uint32_t sum = 0;
    for (uint32_t i = 0; i < padded_size / 4; i++) {
        uint32_t word;
        memcpy(&word, payload + (size_t)i * 4, 4);
        sum += lcz_payload_term(i, word);
    }
    return sum;
}

const lcz_backend LCZ_BACKEND = {hash,
                                 payload_check,
                                 survey_span,
                                 plan_region,
                                 encode_section_payload,
                                 decode_section_payload,
                                 encode_page,
                                 decode_page};
