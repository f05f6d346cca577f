/* Packed 8- and 16-bit lanes, and the sums of absolute differences that find strides and rows. */
#include "codec/numeric/packed_lanes.h"
#include "tests/codec/stages/case.h"

/* `engine` has the results of the functions that may use a device instruction. */
static void check_lanes(uint32_t a, uint32_t b, uint32_t bits, const uint32_t *engine) {
    uint32_t sad = 0;
    for (uint32_t shift = 0; shift < 32; shift += bits) {
#define LANE(word) low_bits((word) >> shift, bits)
        const uint64_t x = LANE(a);
        const uint64_t y = LANE(b);
        const uint64_t distance = x < y ? y - x : x - y;
        CHECK_EQ(LANE(plain_add(a, b, bits)), wrap(x + y));
        CHECK_EQ(LANE(engine[LANES_ADD]), wrap(x + y));
        CHECK_EQ(LANE(plain_subtract(a, b, bits)), wrap(x - y));
        CHECK_EQ(LANE(engine[LANES_SUBTRACT]), wrap(x - y));
        CHECK_EQ(LANE(plain_below(a, b, bits)), x < y ? wrap(UINT64_MAX) : 0);
        CHECK_EQ(LANE(packed_equal(a, b, bits)), x == y ? 1U << (bits - 1) : 0);
        CHECK_EQ(from_zigzag(LANE(packed_zigzag(a, bits))), x);
        CHECK_EQ(LANE(packed_unzigzag(a, bits)), from_zigzag(x));
        CHECK_EQ(LANE(packed_repeat((uint32_t)low_bits(a, bits), bits)), low_bits(a, bits));
        sad += (uint32_t)distance;
    }
    CHECK_EQ(plain_sad(a, b, bits), sad);
    CHECK_EQ(engine[LANES_SAD], sad);
}

/* Every pair of bytes goes through every lane. A 16-bit lane gets them as its high bytes. */
static void packed_lanes_match_lane_by_lane_arithmetic(void) {
    enum { BATCH = 8192, BATCHES = 65536 / BATCH };
    for (uint32_t variant = 0; variant < 6 * BATCHES; variant++) {
        const uint32_t width = variant / BATCHES < 4 ? 1 : 2;
        const uint32_t shift = width == 1 ? variant / BATCHES * 8 : variant / BATCHES % 2 * 16 + 8;
        start_case(width, BATCH, variant);
        for (uint32_t i = 0; i < BATCH; i++) {
            const uint64_t pair = variant % BATCHES * BATCH + i;
            const uint64_t others =
                random_bits(1) ? random_bits(64) : random_bits(32) * 0x100000001;
            call.elements[i] =
                (others & ~(0xFF000000FFU << shift)) | (pair % 256 | pair / 256 << 32) << shift;
        }
        run(STAGE_PACKED_LANES);
        for (uint32_t i = 0; i < BATCH; i++) {
            uint32_t engine[LANES_FUNCTIONS];
            memcpy(engine, call.payload + i * sizeof engine, sizeof engine);
            check_lanes((uint32_t)call.elements[i], (uint32_t)(call.elements[i] >> 32), 8 * width,
                        engine);
        }
    }
}

static void lag_distances_are_sums_of_absolute_differences(void) {
    enum { PROBES = 8, HALF = 4096 };
    for (uint32_t spacing = 32; spacing <= 256; spacing += 112) {
        start_case(1, 2000, spacing);
        call.with.lag = spacing;
        call.with.value = PROBES;
        test_random_fill(&dice, call.payload, call.payload_size = 2 * HALF);
        for (uint32_t lag = 0; lag < call.with.count; lag++) {
            expected[lag] = 0;
            for (uint32_t i = 0; i < 32 * PROBES; i++) {
                const uint32_t at = HALF + i / 32 * spacing + i % 32;
                expected[lag] += (uint64_t)abs(call.payload[at] - call.payload[at - lag]);
            }
        }
        run(STAGE_LAG_DISTANCES);
        check_elements(expected, call.with.count);
    }
}

void test_packed_lanes(void) {
    RUN_TEST(packed_lanes_match_lane_by_lane_arithmetic);
    RUN_TEST(lag_distances_are_sums_of_absolute_differences);
}
