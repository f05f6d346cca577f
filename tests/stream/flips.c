/* Small files of every pipeline, with each bit flipped and cut at each length. */
#include "format/frame_header.h"
#include "tests/stream/refusal.h"
#include "tests/support/data.h"

static void check_cuts_and_flips(const char *name, bytes packed, bytes original) {
    for (size_t size = 0; size < packed.size; size++) {
        TEST_CASE(1, "%s, cut at %zu", name, size);
        CHECK_EQ(check_refused(slice(packed, 0, size), original), LCZ_ERROR_TRUNCATED);
    }
    for (size_t bit = 0; bit < 8 * packed.size; bit++) {
        TEST_CASE(1, "%s, bit %zu of byte %zu", name, bit % 8, bit / 8);
        packed.data[bit / 8] ^= (uint8_t)(1 << bit % 8);
        CHECK_EQ(check_refused(packed, original),
                 bit < 8 * LCZ_MAGIC_BYTES ? LCZ_ERROR_NOT_LCZ : LCZ_ERROR_CORRUPT);
        packed.data[bit / 8] ^= (uint8_t)(1 << bit % 8);
    }
    check_restores(context, packed, original);
    free(packed.data);
    free(original.data);
}

static void every_cut_and_flip_of_chunks_and_records_is_reported(void) {
    bytes original = sample(1, 600);
    check_cuts_and_flips("records", in_steps(original, 200, 1), original);
}

static void check_pipeline_is(bytes packed, const char *words) {
    char text[256];
    lcz_seekable *seekable = NULL;
    CHECK_OK(lcz_seekable_open_memory(NULL, packed.data, packed.size, &seekable));
    CHECK_OK(lcz_seekable_describe_chunk(seekable, 0, text, sizeof text));
    TEST_CASE(1, "'%s' in '%.100s'", words, text);
    CHECK(strstr(text, words) != NULL);
    lcz_seekable_close(seekable);
}

static void every_cut_and_flip_of_every_pipeline_is_reported(void) {
    /* Little data for which the encoder chooses each. */
    static const struct {
        const char *words, *data;
        size_t size;
        int level;
    } pipelines[] = {
        {"zeros", "zeros/1", 256, 1},
        {"stored", "random/1", 33, 1},
        {"zstd", "text/1", 512, 1},
        {"floats in steps of 0.01", "decimals/8", 256, 1},
        {"Rice codes", "smooth/1", 256, 5},
        {"ranked", "weights/2", 1024, 5},
        {"fill value", "constant/1", 256, 5},
        {"repeats dropped", "runs/1", 256, 5},
        {"binary grids", "stepped/4", 512, 5},
        {"patches", "printed/8", 2048, 5},
        {", rANS", "masked/1", 4096, 7},
        {"fill value", "sparse/2", 4096, 7},
        {"dictionary", "few-values/8", 2048, 7},
        {"3 then 3 then 3", "records/8", 1024, 7},
    };
    lcz_context *encoder = new_context(1);
    for (size_t i = 0; i < COUNT(pipelines); i++) {
        bytes original = {test_alloc(pipelines[i].size), pipelines[i].size, pipelines[i].size};
        test_fill(pipelines[i].data, 1, original.data, original.size);
        CHECK_OK(lcz_set(encoder, LCZ_PARAM_LEVEL, pipelines[i].level));
        CHECK_OK(lcz_set(encoder, LCZ_PARAM_GPU_DECODABLE, pipelines[i].level > 1));
        bytes packed = compressed(encoder, original);
        check_pipeline_is(packed, pipelines[i].words);
        check_cuts_and_flips(pipelines[i].words, packed, original);
    }
    lcz_context_destroy(encoder);
}

int main(void) {
    context = new_context(1);
    RUN_TEST(every_cut_and_flip_of_chunks_and_records_is_reported);
    RUN_TEST(every_cut_and_flip_of_every_pipeline_is_reported);
    printf("%zu damaged files, each through three readers\n", cases);
    lcz_context_destroy(context);
    return 0;
}
