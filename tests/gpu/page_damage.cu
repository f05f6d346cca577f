/* Damaged payloads of pages get one verdict from both engines, and one output if they decode. */
#include "tests/codec/page_samples.h"
#include "tests/gpu/verdicts.cuh"

static uint32_t verdicts_seen;

/* The sound chunk goes last, to a block that the others have been through. */
static void check_batch(DecodeBatch *batch, const lcz_chunk &chunk, const Bytes &payload) {
    batch->add_sound(chunk, payload);
    check_verdicts(batch);
    CHECK_EQ(batch->chunks.back().verdict, LCZ_VERDICT_GOOD);
    batch->chunks.pop_back();
    for (const lcz_gpu_chunk &each : batch->chunks)
        verdicts_seen |= 1U << each.verdict;
}

static void check_verdicts_seen() {
    CHECK_EQ(verdicts_seen, 1 << LCZ_VERDICT_GOOD | 1 << LCZ_VERDICT_MALFORMED |
                                1 << LCZ_VERDICT_CHECKSUM | 1 << LCZ_VERDICT_UNSUPPORTED);
    verdicts_seen = 0;
}

static void damage_to_each_feature() {
    page_sample own;
    for (uint32_t number = 0; (own = page_sample_at(number)).data.kind != nullptr; number++) {
        Bytes raw(own.size);
        fill_page_sample(&own, raw.data());
        lcz_chunk chunk;
        const Bytes payload = encode_on_cpu(own.options, raw, &chunk);
        const description words = describe(&chunk, payload.data());
        check_phrases(&words, own.phrases);
        test_random random = {(uint64_t)number << 32};
        DecodeBatch batch;
        for (int i = 0; i < (quick ? 16 : 200); i++)
            add_damaged(&batch, chunk, payload, &random);
        check_batch(&batch, chunk, payload);
    }
    check_verdicts_seen();
}

/* This also makes lags, orders and shapes that the encoder never chooses. */
static void each_flipped_bit_of_the_first_headers() {
    uint32_t first = 0;
    for (const char *kind : {"smooth/1", "records/2", "weights/2", "masked/4", "decimals/8"}) {
        TEST_CASE(1, "%s", kind);
        lcz_chunk chunk;
        const Bytes payload = encode_on_cpu(lcz_level_options(5), sample(kind, 1, 6001), &chunk);
        CHECK_EQ(chunk.pipeline, LCZ_PIPELINE_PAGES);
        DecodeBatch batch;
        for (uint32_t bit = quick ? first++ % 3 : 0; bit < 8 * 48; bit += quick ? 3 : 1) {
            Bytes flipped = payload;
            flipped[bit / 8] ^= (uint8_t)(1U << bit % 8);
            batch.add_resealed(chunk, flipped);
        }
        check_batch(&batch, chunk, payload);
    }
    check_verdicts_seen();
}

/* A first page of zeros is so short that the damage reaches the headers of the second. */
static void damage_to_a_later_page() {
    lcz_codec_options options = lcz_level_options(5);
    options.chunk_size = 4 * LCZ_PAGE_BYTES;
    lcz_chunk chunk;
    const Bytes raw = Bytes(LCZ_PAGE_BYTES) + sample("grid/4", 1, LCZ_PAGE_BYTES + 3000);
    const Bytes payload = encode_on_cpu(options, raw, &chunk);
    const description words = describe(&chunk, payload.data());
    check_phrases(&words, "3 pages");
    DecodeBatch batch;
    for (uint32_t at = 0; at < 96; at++) {
        Bytes changed = payload;
        changed[at] ^= (uint8_t)(1U << at * 3 % 8);
        batch.add_resealed(chunk, changed);
    }
    for (uint32_t size :
         {16U, 32U, chunk.stored_size - 16, chunk.stored_size - 4, chunk.stored_size + 16}) {
        lcz_chunk resized = chunk;
        resized.stored_size = size;
        batch.add_resealed(resized, payload);
    }
    check_batch(&batch, chunk, payload);
    check_verdicts_seen();
}

int main(int argc, char **argv) {
    skip_without_gpu();
    choose_cases(argc, argv);
    open_both_engines();
    RUN_TEST(damage_to_each_feature);
    RUN_TEST(each_flipped_bit_of_the_first_headers);
    RUN_TEST(damage_to_a_later_page);
    close_both_engines();
    return 0;
}
