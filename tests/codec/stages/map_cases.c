/* The maps between elements and integers, and the patches that make them exact. */
#include "codec/numeric/maps/grid.h"
#include "tests/codec/stages/case.h"

#include <math.h>

typedef struct {
    uint8_t map, shift, least_width;
    double a, b, c;
} map_case;

static const map_case maps[] = {
    {LCZ_MAP_AFFINE, 0, 1, 3, 5, 0},      {LCZ_MAP_AFFINE, 0, 1, 4, 1, 0},
    {LCZ_MAP_AFFINE, 0, 2, 24, 1000, 0},  {LCZ_MAP_ORDERED, 0, 2, 0, 0, 0},
    {LCZ_MAP_ORDERED, 3, 2, 1024, 0, 0},  {LCZ_MAP_ROTATED, 0, 2, 0, 0, 0},
    {LCZ_MAP_ROTATED, 2, 2, 0, 0, 0},     {LCZ_MAP_SCALED, 0, 4, 1, 100, 0},
    {LCZ_MAP_SCALED, 0, 4, 5, 10, 273.5}, {LCZ_MAP_SCALED, 0, 4, 0.1, 1, 0},
    {LCZ_MAP_SCALED, 1, 8, 1, 1000, 0},   {LCZ_MAP_PRINTED, 0, 8, 0, 1e9, 0},
    {LCZ_MAP_GRID, 0, 4, 0, 0, 0},
};

static uint64_t bits_of(double x) {
    const float single = (float)x;
    uint64_t bits = 0;
    memcpy(&bits, call.with.width == 4 ? (const void *)&single : &x, call.with.width);
    return bits;
}

static void choose_map(const map_case *map) {
    lcz_field_plan *plan = &call.with.field;
    const bool floats = map->map >= LCZ_MAP_SCALED;
    plan->map = map->map;
    plan->shift = map->shift;
    plan->constants.a = floats ? bits_of(map->a) : (uint64_t)map->a;
    plan->constants.b = floats ? bits_of(map->b) : (uint64_t)map->b;
    plan->constants.c = floats ? bits_of(map->c) : 0;
}

static uint64_t scaled_element(const map_case *map, int64_t k) {
    if (call.with.width == 4)
        return bits_of((float)k * (float)map->a / (float)map->b + (float)map->c);
    const double x = (double)k * map->a / map->b + map->c;
    return bits_of(map->shift ? (float)x : x);
}

/* The element that an integer stands for. */
static uint64_t reference_element(const map_case *map, int64_t k) {
    const uint64_t sign = wrap(UINT64_MAX) / 2 + 1;
    const uint32_t single_bits = (uint32_t)k;
    float single;
    switch (map->map) {
    case LCZ_MAP_AFFINE:
        return wrap((uint64_t)(k * (int64_t)map->a + (int64_t)map->b));
    case LCZ_MAP_ORDERED:
        return (k < 0 ? sign : 0) + ((uint64_t)(k < 0 ? -1 - k : k) << map->shift) +
               (uint64_t)map->a;
    case LCZ_MAP_ROTATED:
        return (k % 2 ? sign : 0) + ((uint64_t)k / 2 << map->shift);
    case LCZ_MAP_PRINTED:
        memcpy(&single, &single_bits, sizeof single);
        return bits_of(rint(single * map->b) / map->b);
    default:
        return scaled_element(map, k);
    }
}

static int64_t random_integer(const map_case *map) {
    const uint32_t bits = call.with.width == 1 ? 5 : 11;
    const int64_t k = (int64_t)random_bits(bits);
    if (map->map == LCZ_MAP_PRINTED)
        return 0x41000000 + (int64_t)random_bits(24);
    return map->map == LCZ_MAP_ROTATED ? k : k - (1 << (bits - 1));
}

static void check_undoing(void) {
    CHECK(run(STAGE_UNMAP));
    for (uint32_t i = 0; i < call.with.count; i++)
        CHECK_EQ(is_masked(i) ? original[i] : call.elements[i], original[i]);
}

static void each_map_case(void (*check)(const map_case *map)) {
    static const uint32_t counts[] = {1, 33, 257, 5000};
    for (uint32_t i = 0; i < COUNT_OF(maps) * COUNT_OF(counts); i++) {
        const map_case *map = &maps[i / COUNT_OF(counts)];
        EACH_WIDTH (width, map->least_width) {
            start_case(width, counts[i % COUNT_OF(counts)], i);
            choose_map(map);
            check(map);
        }
    }
}

static void check_integers(const map_case *map) {
    if (map->map == LCZ_MAP_GRID)
        return;
    for (uint32_t i = 0; i < call.with.count; i++) {
        const int64_t k = random_integer(map);
        expected[i] = wrap((uint64_t)k);
        original[i] = call.elements[i] = reference_element(map, k);
    }
    CHECK_EQ(run(STAGE_MAP), false);
    CHECK_EQ(call.payload_size, 0);
    check_elements(expected, call.with.count);
    check_undoing();
}

static void elements_that_fit_a_map_give_their_integers(void) {
    each_map_case(check_integers);
}

static void check_patches(const map_case *map) {
    (void)map;
    for (uint32_t round = 0; round < 3; round++) {
        if (call.with.width >= 4 && round != 1)
            fill_from("special-floats");
        else
            fill_elements(64);
        fill_mask(round == 2 ? MASK_RUNS : MASK_NONE);
        call.payload_size = 0;
        CHECK_LE(run(STAGE_MAP), 1);
        call.with.patched = call.result;
        check_undoing();
    }
}

static void nan_payloads_negative_zero_and_denormals_survive_every_map(void) {
    each_map_case(check_patches);
}

static void each_stretch_finds_its_own_grid(void) {
    EACH_WIDTH (width, 4) {
        start_case(width, 8 * LCZ_GRID_ELEMENTS - 40, 0);
        call.with.field.map = LCZ_MAP_GRID;
        for (uint32_t i = 0; i < call.with.count; i++) {
            const int stretch = (int)(i / LCZ_GRID_ELEMENTS);
            expected[i] = random_bits(8);
            original[i] = call.elements[i] = bits_of(4100 + stretch * 0.0126953125 +
                                                     ldexp((double)expected[i], stretch % 3 - 4));
        }
        CHECK_EQ(run(STAGE_MAP), false);
        CHECK_EQ(call.payload_size, 8 * width);
        for (uint32_t i = 0; i < call.with.count; i++) {
            const uint32_t first = i - i % LCZ_GRID_ELEMENTS;
            CHECK_EQ(call.elements[i] - call.elements[first], expected[i] - expected[first]);
        }
        check_undoing();
    }
}

void test_maps(void) {
    RUN_TEST(elements_that_fit_a_map_give_their_integers);
    RUN_TEST(nan_payloads_negative_zero_and_denormals_survive_every_map);
    RUN_TEST(each_stretch_finds_its_own_grid);
}
