/* Adjacent differences, the scans that undo them, and holding values across masked elements. */
#include "tests/codec/stages/case.h"

static void each_lag_case(void (*check)(uint32_t lag)) {
    static const uint32_t lags[] = {1,  2,  3,  4,  5,  6,   7,   8,    9,    12,   15,  16,
                                    17, 31, 32, 33, 64, 100, 360, 1024, 1025, 4096, 9001};
    static const uint32_t counts[] = {2, 33, 70, 1500, STAGE_MAX_COUNT - 1};
    EACH_WIDTH (width, 1) {
        for (uint32_t i = 0; i < COUNT_OF(lags) * COUNT_OF(counts) * 2; i++) {
            const uint32_t lag = lags[i / 2 % COUNT_OF(lags)];
            const uint32_t count = counts[i / 2 / COUNT_OF(lags)];
            if (lag >= count)
                continue;
            start_case(width, count, 10 * lag + i % 2);
            call.with.lag = lag;
            fill_elements(64);
            fill_mask(i % 2 ? (mask_shape)(MASK_ALL + random_bits(2)) : MASK_NONE);
            check(lag);
        }
    }
}

/* Masked elements are zero on both sides of a difference. */
static void check_difference(uint32_t lag) {
    for (uint32_t i = 0; i < call.with.count; i++)
        call.elements[i] *= !is_masked(i);
    keep_elements();
    for (uint32_t i = lag; i < call.with.count; i++)
        expected[i] = is_masked(i) ? 0 : wrap(original[i] - original[i - lag]);
    run(STAGE_DIFFERENCE);
    check_elements(expected, call.with.count);
    run(STAGE_ACCUMULATE);
    check_elements(original, call.with.count);
}

static void differences_at_any_lag_are_undone_by_their_scan(void) {
    each_lag_case(check_difference);
}

static void check_hold(uint32_t lag) {
    if (!call.with.masked)
        fill_mask(MASK_RUNS);
    for (uint32_t i = 0; i < call.with.count; i++) {
        if (is_masked(i))
            expected[i] = i >= lag ? expected[i - lag] : 0;
    }
    run(STAGE_HOLD);
    check_elements(expected, call.with.count);
}

static void masked_elements_hold_the_value_one_lag_back(void) {
    each_lag_case(check_hold);
}

void test_differences(void) {
    RUN_TEST(differences_at_any_lag_are_undone_by_their_scan);
    RUN_TEST(masked_elements_hold_the_value_one_lag_back);
}
