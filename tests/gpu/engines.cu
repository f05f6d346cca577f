/* The device writes the same streams as the CPU, and restores them. */
#include "tests/codec/section_samples.h"
#include "tests/gpu/streams.cuh"

#include <array>

static void every_kind_of_data_at_every_level() {
    for (size_t index = 0; index < test_data_count(); index++)
        for (int level = 1; level <= 9; level++) {
            if (quick && index % 9 + 1 != (size_t)level)
                continue;
            test_data data = test_data_at(index);
            size_t size = (quick ? 24 * KIB : 300 * KIB) + index * 7;
            TEST_CASE(index, "%s, level %d, %zu bytes", data.name, level, size);
            check_engines_agree(Context(level), sample(data.name, index, size));
        }
}

/* Long enough for many pages, for whole chunks of sections, and for two regions to share a plan. */
static void every_kind_of_data_in_whole_chunks() {
    for (size_t index = 0; index < test_data_count(); index += quick ? 3 : 1) {
        test_data data = test_data_at(index);
        const int level = std::array{3, 5, 5, 6}[index / 3 % 4];
        TEST_CASE(index, "%s, level %d", data.name, level);
        check_engines_agree(Context(level), sample(data.name, index, 290 * KIB + index * 13));
    }
}

static void each_stage_of_extended_sections() {
    for (const section_sample *own = section_samples; own->name != nullptr; own++) {
        Bytes raw(own->size);
        TEST_CASE(0, "%s", own->name);
        own->fill(raw.data(), own->size, own->width);
        check_engines_agree(Context((int)own->level), raw);
    }
}

/* Each branch of XXH3, and each edge of a vector, a stripe, a 1 KiB block and a chunk. */
static void sizes_around_every_boundary() {
    for (size_t edge :
         {1U, 4U, 8U, 16U, 32U, 64U, 96U, 128U, 240U, 256U, 1024U, 1088U, 4096U, 8192U})
        for (size_t size = edge - 1; size <= edge + 1; size++) {
            TEST_CASE(size, "%zu bytes", size);
            const char *kind = size % 2 != 0 ? "smooth/2" : "random/1";
            check_engines_agree(Context(1 + 4 * (int)(size % 3), 4 * KIB),
                                sample(kind, size, size));
        }
    for (size_t size :
         {32 * KIB - 1, 32 * KIB, 32 * KIB + 1, 128 * KIB - 1, 128 * KIB, 128 * KIB + 1}) {
        TEST_CASE(size, "%zu bytes", size);
        for (int level : {size % 2 != 0 ? 1 : 5, 6})
            check_engines_agree(Context(level), sample("grid-float/4", size, size));
    }
}

static void chunks_of_the_largest_size() {
    for (size_t size : {512 * KIB, 512 * KIB + 1, 2 * MIB + 4097}) {
        TEST_CASE(size, "%zu bytes", size);
        check_engines_agree(Context(1, 2 * MIB), patchwork(size, 300 * KIB));
    }
}

static void many_chunks_keep_their_order() {
    for (int level : {1, 6})
        check_engines_agree(Context(level, 4 * KIB), patchwork(quick ? 300 * KIB : 24 * MIB, 5000));
    if (!quick)
        check_engines_agree(Context(5), patchwork(80 * MIB + 5, 700001));
}

static void hints_reach_the_device() {
    for (int level : {5, 6}) {
        Context context(level);
        CHECK_EQ(lcz_set_type(context, "i16be"), LCZ_OK);
        context.set(LCZ_PARAM_ROW, 360);
        check_engines_agree(context, sample("grid/2be", 1, 40 * KIB));
    }
}

/* 16384 chunks fill a frame. */
static void long_input_continues_in_new_frames() {
    Bytes raw = patchwork(40 * KIB, 4 * KIB);
    raw = raw + Bytes(64 * MIB - 60 * KIB) + raw;
    check_engines_agree(Context(1, 4 * KIB), raw);
}

int main(int argc, char **argv) {
    skip_without_gpu();
    choose_cases(argc, argv);
    RUN_TEST(each_stage_of_extended_sections);
    RUN_TEST(sizes_around_every_boundary);
    RUN_TEST(many_chunks_keep_their_order);
    RUN_TEST(chunks_of_the_largest_size);
    RUN_TEST(hints_reach_the_device);
    RUN_TEST(every_kind_of_data_at_every_level);
    RUN_TEST(every_kind_of_data_in_whole_chunks);
    if (!quick)
        RUN_TEST(long_input_continues_in_new_frames);
    return 0;
}
