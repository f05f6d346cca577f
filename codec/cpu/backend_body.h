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

/* A sum of running sums counts each row by its distance from the end, which spares the products
 * of lcz_payload_term. The term of a word in row r is that in row `rows`, less (rows - r) steps. */
static uint32_t payload_check(const uint8_t *payload, uint32_t padded_size) {
    const uint32_t rows = padded_size / sizeof(vector_4);
    const uint32_t step = lcz_payload_term(lanes_4, 1) - lcz_payload_term(0, 1);
    vector_4 sums = {0};
    vector_4 sums_of_sums = {0};
#pragma GCC unroll 4
    for (size_t row = 0; row < rows; row++)
        sums_of_sums += sums += ((const vector_4 *)payload)[row];
    uint32_t check = 0;
    EACH (i, lanes_4)
        check += lcz_payload_term(rows * lanes_4 + i, sums[i]) - step * sums_of_sums[i];
    for (uint32_t i = rows * lanes_4; i < padded_size / 4; i++)
        check += lcz_payload_term(i, load_u32(payload + (size_t)i * 4));
    return check;
}

const lcz_backend LCZ_BACKEND = {hash,
                                 payload_check,
                                 survey_span,
                                 plan_region,
                                 encode_section_payload,
                                 decode_section_payload,
                                 encode_page,
                                 decode_page};
