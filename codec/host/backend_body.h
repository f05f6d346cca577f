/* One back end. The build compiles this file once for each instruction set. */
#include "codec/host/backend.h"
#include "codec/host/stages.h"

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

static uint32_t encode(lcz_team *team, const lcz_plan *plan, const uint8_t *src, uint32_t size,
                       uint8_t *payload) {
    return encode_chunk(team, plan, src, size, payload);
}

static lcz_verdict decode(lcz_team *team, const uint8_t *payload, uint32_t stored_size,
                          uint8_t *dst, uint32_t size) {
    uint8_t *work = team->work;
    const uint32_t width = plain_payload_width(payload, stored_size, size);
    /* The stages keep within whole groups, so a plain field of such can grow in place. */
    if (width && size % (LCZ_GROUP * width) == 0 && (uintptr_t)dst % width == 0)
        team->work = dst;
    lcz_verdict verdict = decode_chunk(team, payload, stored_size, dst, size, width);
    if (verdict == LCZ_VERDICT_GOOD && width && team->work != dst)
        memcpy(dst, work, size);
    team->work = work;
    return verdict;
}

const lcz_backend LCZ_BACKEND = {hash, payload_check, survey_span, plan_region, encode, decode};
