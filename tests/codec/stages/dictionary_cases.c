/* Sorting, the histogram that comes of it, and dictionaries. */
#include "tests/codec/stages/case.h"

static int by_size(const void *a, const void *b) {
    const uint64_t x = *(const uint64_t *)a;
    const uint64_t y = *(const uint64_t *)b;
    return (x > y) - (x < y);
}

/* Leaves the distinct elements in `expected`, and returns their number. */
static uint32_t reference_histogram(uint32_t *run_starts) {
    uint32_t distinct = 0;
    qsort(expected, call.with.count, sizeof *expected, by_size);
    for (uint32_t i = 0; i < call.with.count; i++) {
        if (distinct == 0 || expected[i] != expected[distinct - 1]) {
            run_starts[distinct] = i;
            expected[distinct++] = expected[i];
        }
    }
    run_starts[distinct] = call.with.count;
    return distinct;
}

static uint32_t run_starts[STAGE_MAX_COUNT + 1];

static void sorting_gives_the_order_and_the_histogram(void) {
    /* The bits that vary: none, all, few, some across digits, and some with a digit between. */
    static const uint64_t varying[] = {0, UINT64_MAX, 7, 0x1FE0, 0xC000000080030001};
    EACH_WIDTH (width, 1) {
        for (uint32_t i = 0; i < COUNT_OF(edge_counts) * COUNT_OF(varying); i++) {
            const uint32_t count = edge_counts[i / COUNT_OF(varying)];
            start_case(width, count, i);
            const uint64_t base = random_bits(64);
            for (uint32_t j = 0; j < count; j++)
                call.elements[j] = wrap(base ^ (random_bits(64) & varying[i % COUNT_OF(varying)]));
            keep_elements();
            qsort(expected, count, sizeof *expected, by_size);
            run(STAGE_SORT);
            CHECK_BYTES(call.values, expected, count * sizeof *expected);
            const uint32_t distinct = reference_histogram(run_starts);
            CHECK_EQ(run(STAGE_HISTOGRAM), distinct);
            CHECK_BYTES(call.values, expected, distinct * sizeof *expected);
            CHECK_BYTES(call.run_starts, run_starts, min_u32(distinct + 1, 257) * sizeof(uint32_t));
        }
    }
}

/* Floats go by sign and magnitude; integers by their distance from the middle element. */
static int64_t place_in_order(uint64_t x) {
    if (!call.with.field.is_float)
        return as_signed(wrap(x - original[call.with.count / 2]));
    return as_signed(x) < 0 ? -1 - (int64_t)(x & wrap(UINT64_MAX) / 2) : (int64_t)x;
}

static void check_dictionary(void) {
    const uint32_t count = call.with.count;
    const uint32_t distinct = reference_histogram(run_starts);
    call.with.distinct = run(STAGE_RANK_BY_SORTING);
    /* A stage may decline only where a dictionary would be large. */
    if (call.with.distinct == 0) {
        CHECK(distinct > count / 2);
        return;
    }
    CHECK_EQ(call.with.distinct, distinct);
    for (uint32_t rank = 1; rank < distinct; rank++)
        CHECK(place_in_order(call.values[rank - 1]) < place_in_order(call.values[rank]));
    for (uint32_t i = 0; i < count; i++) {
        CHECK_LE(call.elements[i], distinct - 1);
        CHECK_EQ(call.values[call.elements[i]], original[i]);
    }
    /* A rank past the end stands for the last entry. */
    call.elements[count - 1] = wrap(UINT64_MAX);
    original[count - 1] = call.values[distinct - 1];
    run(STAGE_UNDO_DICTIONARY);
    check_elements(original, count);
}

static void dictionaries_are_sorted_and_ranks_point_into_them(void) {
    static const uint32_t sizes[] = {1, 2, 9, 256, 2900, 6000, 60000};
    EACH_WIDTH (width, 2) {
        for (uint32_t i = 0; i < COUNT_OF(edge_counts) * COUNT_OF(sizes); i++) {
            const uint32_t size = sizes[i % COUNT_OF(sizes)];
            start_case(width, edge_counts[i / COUNT_OF(sizes)], i);
            call.with.field.is_float = random_bits(1);
            for (uint32_t j = 0; j < call.with.count; j++)
                call.elements[j] = wrap(test_random_at(i, test_random_below(&dice, size)));
            keep_elements();
            check_dictionary();
        }
    }
}

void test_dictionaries(void) {
    RUN_TEST(sorting_gives_the_order_and_the_histogram);
    RUN_TEST(dictionaries_are_sorted_and_ranks_point_into_them);
}
