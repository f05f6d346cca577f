/* The resident kernels write the CPU's bytes for each feature of pages, and restore them. */
#ifdef __CUDACC__
/* nvcc compiles format/ for the device too, where it needs the device's hash. */
#include "codec/cuda/primitives/xxh3.cuh"
#endif

#include "format/chunk_header.h"
#include "format/short_form.h"
#include "tests/codec/level_samples.h"
#include "tests/codec/page_samples.h"
#include "tests/gpu/streams.cuh"

#include <string>

constexpr size_t PAGE = LCZ_PAGE_BYTES;

/* Checks that the engines agree, and that the first chunks have these phrases, in turn. */
static void check_chunks(lcz_context *context, const Bytes &raw,
                         const std::vector<const char *> &chunks, Offsets offsets = {}) {
    const Bytes stream = check_engines_agree(context, raw, offsets);
    const bool is_short = lcz_is_short_head(stream.data());
    const uint8_t *record = &stream[LCZ_FRAME_HEADER_BYTES];
    for (const char *phrases : chunks) {
        lcz_chunk_header header;
        CHECK_EQ(is_short ? lcz_short_read(stream.data(), &stream.back() + 1 - LCZ_SHORT_TAIL_BYTES,
                                           &header.chunk)
                          : lcz_chunk_header_read(record, LCZ_CHUNK_LOG_MAX, &header),
                 LCZ_FLAW_NONE);
        const uint8_t *payload = is_short ? record : record + LCZ_CHUNK_HEADER_BYTES;
        const description words = describe(&header.chunk, payload);
        check_phrases(&words, phrases);
        record = payload + lcz_padded_size(header.chunk.stored_size);
    }
}

static void check_sample(uint32_t number) {
    const page_sample own = page_sample_at(number);
    Context context((int)own.level);
    context.set(LCZ_PARAM_TYPE_WIDTH, own.options.width);
    context.set(LCZ_PARAM_BIG_ENDIAN, own.options.big_endian);
    context.set(LCZ_PARAM_ROW, own.options.row);
    if (own.type != nullptr)
        CHECK_EQ(lcz_set_type(context, own.type), LCZ_OK);
    Bytes raw(own.size);
    fill_page_sample(&own, raw.data());
    const Offsets odd = {1 + number % 15, 1 + number * 7 % 15};
    check_chunks(context, raw, {own.phrases}, number % 3 == 0 ? odd : Offsets{});
}

static void each_feature_at_each_width() {
    for (uint32_t number = 0; page_sample_at(number).data.kind != nullptr; number++)
        check_sample(number);
}

/* These reach the planner's rarer searches. */
static void data_that_misleads_samples() {
    for (uint32_t number = 0; level_sample_at(number).data.kind != nullptr; number++)
        for (int level : {2, 5}) {
            const test_data data = level_sample_at(number).data;
            TEST_CASE(number, "%s, level %d", data.name, level);
            Bytes raw(PAGE + 4 * KIB);
            test_data_fill(&data, number, raw.data(), raw.size());
            check_chunks(Context(level), raw, {"-bit"});
        }
}

/* Around a group, a thread's line, a warp's lines and the page. */
static void pages_of_any_length() {
    static const char *const kinds[] = {"smooth", "runs", "outliers", "sparse"};
    size_t turn = 0;
    for (size_t width = 1; width <= 8; width *= 2)
        for (size_t edge : {64 * width, (size_t)640, 4 * KIB, PAGE - 128, PAGE})
            for (size_t size : {edge - width, edge - 1, edge + width}) {
                char name[32];
                (void)snprintf(name, sizeof name, "%s/%zu", kinds[turn++ % 4], width);
                TEST_CASE(size, "%s, %zu bytes", name, size);
                Context context(turn % 5 == 0 ? 1 : 5);
                context.set(LCZ_PARAM_TYPE_WIDTH, (int64_t)width);
                check_chunks(context, sample(name, size, size), {edge > KIB ? "-bit" : ""});
            }
}

/* Elements then straddle the pages. */
static void elements_that_start_at_any_byte() {
    for (const char *kind : {"smooth/2", "decimals/4be", "records/4", "decimals/8"})
        for (size_t head = 1; head < test_data_named(kind).width; head += quick ? 2 : 1) {
            TEST_CASE(head, "%s after %zu bytes", kind, head);
            check_chunks(Context(5), Bytes(head, 7) + sample(kind, head, PAGE + 5000),
                         {"from byte", "from byte"});
        }
}

static void codes_that_outgrow_their_room_give_way_to_bit_packing() {
    Bytes raw(PAGE + PAGE / 2);
    fill_bursts(raw.data(), raw.size());
    Context context(5);
    context.set(LCZ_PARAM_TYPE_WIDTH, 1);
    check_chunks(context, raw, {"8-bit/bit packing", "8-bit/Rice codes"});
}

/* One plan serves all the pages here, and the short one at the end has to drop a part of it. */
static void a_page_that_is_unlike_its_region() {
    static const struct {
        const char *usual, *stranger, *with, *without;
    } cases[] = {
        {"scaled/4", "smooth-float/4", "in steps of", "32-bit/!in steps of"},
        {"scaled/8", "smooth-float/8", "in steps of", "64-bit/!in steps of"},
        {"mapped-dictionary/4", "smooth-float/4", "dictionary", "32-bit/!dictionary/!in steps of"},
        {"mapped-dictionary/8", "runs/8", "in steps of", "dictionary/!in steps of"},
        {"dictionary/8", "smooth/8", "dictionary", "64-bit/!dictionary"},
        {"matches/8", "smooth/8", "matches", "64-bit/!matches"},
        {"runs/2", "counter/2", "repeats", "16-bit/!repeats"},
        {"changes/4", "smooth/4", "fill value", "32-bit/!fill value"},
        {"magnitudes/2", "counter/2", "ranked", "stored"},
    };
    for (const auto &own : cases) {
        page_sample usual = page_sample_named(own.usual);
        Bytes pages(usual.size = 3 * PAGE);
        fill_page_sample(&usual, pages.data());
        Context context(4);
        context.set(LCZ_PARAM_TYPE_WIDTH, usual.options.width);
        check_chunks(context, pages + sample(own.stranger, 1, 2 * KIB),
                     {own.with, own.with, own.with, own.without});
    }
}

/* Records then straddle pages and regions, and share a plan with what lies around them. */
static void tables_between_other_data() {
    check_chunks(
        Context(5),
        sample("smooth/2", 1, 40001) + sample("table/1", 2, 5 * PAGE) + sample("smooth/4", 3, PAGE),
        {"16-bit/!records", "records of 35", "records of 35", "records of 35", "records of 35"});
    Context context(5);
    context.set(LCZ_PARAM_CHUNK_SIZE, 2 * PAGE);
    check_chunks(context, sample("sound/1", 1, 3 * PAGE), {"24-bit/in halves"});
}

static void several_pages_in_a_chunk() {
    for (const char *kind : {"grid/2", "mixed-records/4", "masked-float/4be", "runs/8"}) {
        TEST_CASE(1, "%s", kind);
        const Bytes coded = sample(kind, 1, 2 * PAGE), noise = sample("random/1", 1, PAGE);
        check_chunks(Context(5, 4 * PAGE),
                     noise + coded + Bytes(PAGE) + coded + noise + sample(kind, 2, 777),
                     {"4 pages, first stored", "4 pages, first /-bit"}, {0, 3});
    }
    const Bytes noise = sample("random/1", 1, 2 * PAGE), zeros(2 * PAGE);
    check_chunks(Context(1, 2 * PAGE), noise + zeros + Bytes(PAGE) + sample("smooth/2", 1, PAGE),
                 {"stored/!pages", "zeros", "2 pages"});
}

/* A block keeps a payload for a turn, beside the next one that it writes. So each block should meet
 * payloads of every size after each other. */
static void stored_and_empty_chunks_between_coded_ones() {
    for (size_t chunk : {4 * KIB, PAGE}) {
        const uint64_t seed = chunk;
        TEST_CASE(seed, "chunks of %zu bytes", chunk);
        test_random random = {seed};
        Bytes raw;
        std::vector<const char *> expected;
        for (size_t i = 0; i < (!quick ? 3000 : chunk < PAGE ? 120 : 30); i++) {
            const uint64_t way = test_random_below(&random, 6);
            const size_t noisy[] = {0, chunk, 0, chunk / 2, chunk - chunk / 16, 64};
            /* With some zeros it shrinks even under a plan that was made for its neighbours. */
            Bytes bytes = way == 2 ? sample("smooth/2", i, chunk - chunk / 8) : Bytes();
            bytes.resize(chunk);
            test_random_fill(&random, bytes.data(), noisy[way]);
            raw.insert(raw.end(), bytes.begin(), bytes.end());
            expected.push_back(way == 0 ? "zeros" : way == 1 ? "stored" : "16-bit");
        }
        Context context(3, chunk);
        context.set(LCZ_PARAM_TYPE_WIDTH, 2);
        check_chunks(context, raw, expected);
    }
}

/* A page whose first element is zero has no bias. */
static void long_rows_that_are_no_whole_vectors() {
    for (size_t row : {1025U, 2049U, 4503U})
        for (bool biased : {false, true}) {
            TEST_CASE(row, "rows of %zu, bias %d", row, biased);
            Bytes raw(PAGE);
            for (size_t i = !biased; i < PAGE / 2; i++) {
                const uint64_t value = test_random_at(3, i % row) % 9000 + test_random_at(4, i) % 3;
                memcpy(&raw[2 * i], &value, 2);
            }
            Context context(5);
            context.set(LCZ_PARAM_TYPE_WIDTH, 2);
            context.set(LCZ_PARAM_ROW, (int64_t)row);
            check_chunks(context, raw, {std::to_string(row).c_str()});
        }
}

#ifdef LCZ_SIMT
/* The emulator counts only dynamic shared memory, so the static part is kept back here. */
static void blocks_fit_the_shared_memory_of_other_gpus() {
    constexpr size_t STATIC_BYTES = 4 * KIB;
    const size_t usual = simt::settings().shared_bytes;
    for (size_t limit : {64 * KIB, 99 * KIB}) {
        simt::settings().shared_bytes = limit - STATIC_BYTES;
        for (uint32_t number = 0; page_sample_at(number).data.kind != nullptr; number += 23)
            check_sample(number);
    }
    size_t size = 0;
    simt::settings().shared_bytes = PAGE;
    CHECK_EQ(lcz_cuda_compress_workspace_size(nullptr, 1, PAGE, &size), LCZ_ERROR_GPU);
    simt::settings().shared_bytes = usual;
}
#endif

int main(int argc, char **argv) {
    skip_without_gpu();
    choose_cases(argc, argv);
    RUN_TEST(each_feature_at_each_width);
    RUN_TEST(data_that_misleads_samples);
    RUN_TEST(pages_of_any_length);
    RUN_TEST(elements_that_start_at_any_byte);
    RUN_TEST(codes_that_outgrow_their_room_give_way_to_bit_packing);
    RUN_TEST(a_page_that_is_unlike_its_region);
    RUN_TEST(tables_between_other_data);
    RUN_TEST(several_pages_in_a_chunk);
    RUN_TEST(long_rows_that_are_no_whole_vectors);
    RUN_TEST(stored_and_empty_chunks_between_coded_ones);
#ifdef LCZ_SIMT
    RUN_TEST(blocks_fit_the_shared_memory_of_other_gpus);
#endif
    return 0;
}
