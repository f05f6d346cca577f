/* A higher level is not larger than a lower one by more than 2%, or a thousandth of the original.
 */
#include "tests/codec/level_samples.h"
#include "tests/codec/spans.h"

enum { SIZE = 384 << 10, HEADERS = SIZE / 512, SEEDS = 3, DEFAULT_LEVEL = 5 };

static uint8_t bytes[SIZE];
static lcz_cpu *cpu;

static size_t coded_size(uint32_t level) {
    return round_trip_size(cpu, lcz_level_options(level), bytes, SIZE);
}

static void check_levels(const level_sample *sample, uint64_t seed) {
    size_t least = SIZE + SIZE / 100;
    test_data_fill(&sample->data, seed, bytes, SIZE);
    for (uint32_t level = 1; level <= 6; level++) {
        TEST_CASE(seed, "%s, level %u", sample->data.name, level);
        const size_t size = coded_size(level);
        CHECK_LE(size, least + (least / 50 > SIZE / 1000 ? least / 50 : SIZE / 1000));
        if (level == DEFAULT_LEVEL)
            CHECK_LE(size, (size_t)(sample->bits * SIZE / sample->data.width / 8) + HEADERS);
        least = size < least ? size : least;
    }
}

static void misleading_data_is_small_and_shrinks_with_the_level(void) {
    for (uint32_t number = 0; level_sample_at(number).data.kind; number++) {
        const level_sample sample = level_sample_at(number);
        for (uint64_t seed = 1; seed <= SEEDS; seed++)
            check_levels(&sample, seed);
    }
}

int main(void) {
    cpu = lcz_cpu_create(lcz_isa_best());
    CHECK(cpu != NULL);
    RUN_TEST(misleading_data_is_small_and_shrinks_with_the_level);
    lcz_cpu_destroy(cpu);
    return 0;
}
