/* The call in hand, and the list of all stage tests. */
#include "tests/codec/stages/case.h"
#include "tests/support/data.h"

stage_call call;
test_random dice;
uint64_t original[STAGE_MAX_COUNT];
uint64_t expected[STAGE_MAX_COUNT];

void start_case(uint32_t width, uint32_t count, uint32_t variant) {
    dice.state = (uint64_t)variant << 32 | count << 4 | width;
    TEST_CASE(dice.state, "width %u, %u elements, variant %u", width, count, variant);
    memset(call.mask, 0, sizeof call.mask);
    call.with = (stage_arguments){.width = width, .count = count, .level = lcz_level_numbered(6)};
    call.payload_size = 0;
}

uint32_t run(stage_name stage) {
    call.stage = stage;
    run_stage_call(&call);
    return call.result;
}

void keep_elements(void) {
    memcpy(original, call.elements, call.with.count * sizeof *original);
    memcpy(expected, call.elements, call.with.count * sizeof *expected);
}

void check_elements(const uint64_t *wanted, uint32_t count) {
    CHECK_BYTES(call.elements, wanted, count * sizeof *wanted);
}

uint64_t low_bits(uint64_t x, uint32_t bits) {
    return bits < 64 ? x & (((uint64_t)1 << bits) - 1) : x;
}

uint64_t wrap(uint64_t x) {
    return low_bits(x, 8 * call.with.width);
}

int64_t as_signed(uint64_t x) {
    return (int64_t)(x > wrap(UINT64_MAX) / 2 ? x | ~wrap(UINT64_MAX) : x);
}

uint64_t from_zigzag(uint64_t x) {
    return wrap(x % 2 ? ~(x / 2) : x / 2);
}

uint64_t random_bits(uint32_t bits) {
    return low_bits(test_random_next(&dice), bits);
}

void fill_elements(uint32_t bits) {
    for (uint32_t i = 0; i < call.with.count; i++)
        call.elements[i] = wrap(random_bits(bits));
    keep_elements();
}

void fill_from(const char *kind) {
    const uint32_t width = call.with.width;
    char name[32];
    (void)snprintf(name, sizeof name, "%s/%u", kind, width);
    test_fill(name, dice.state, call.payload, call.with.count * width);
    for (uint32_t i = 0; i < call.with.count; i++) {
        call.elements[i] = 0;
        memcpy(&call.elements[i], call.payload + i * width, width);
    }
    keep_elements();
}

void fill_mask(mask_shape shape) {
    bool set = shape == MASK_ALL;
    for (uint32_t i = 0; i < call.with.count; i++) {
        if (shape == MASK_HALF || shape == MASK_RARE)
            set = random_bits(shape == MASK_HALF ? 1 : 4) == 0;
        if (shape == MASK_RUNS && random_bits(i % 4096 < 1024 ? 3 : 8) == 0)
            set = !set;
        call.mask[i / 32] |= (uint32_t)set << i % 32;
        call.with.masked += set;
    }
}

bool is_masked(uint32_t index) {
    return call.mask[index / 32] >> index % 32 & 1;
}

void test_all_stages(void) {
    test_elimination();
    test_differences();
    test_packing();
    test_packed_lanes();
    test_dictionaries();
    test_maps();
    test_whole_series();
}
