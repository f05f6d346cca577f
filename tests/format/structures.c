/* Each structure of the container reads back as written, and refuses what breaks its rules. */
#include "format/chunk_header.h"
#include "format/footer.h"
#include "format/skippable.h"
#include "tests/support/check.h"

static const lcz_footer middle_footer = {.position = 5ULL << 30,
                                         .digest = 0x0123456789ABCDEF,
                                         .frame_size = 4096,
                                         .raw_size = 9000,
                                         .chunks = 3,
                                         .skippables = 2,
                                         .tag = 0xFEDCBA98,
                                         .index_check = 0x76543210,
                                         .number = 65535,
                                         .continues = true,
                                         .continued = true};

static void frame_headers_read_back(void) {
    for (uint32_t i = 0; i < 4 * 13; i++) {
        lcz_frame_header in = {LCZ_CHUNK_LOG_MIN - 1 + i / 4, i & 1, i & 2}, out;
        uint8_t bytes[LCZ_FRAME_HEADER_BYTES];
        lcz_frame_header_write(bytes, &in);
        CHECK_EQ(lcz_frame_header_read(bytes, &out), in.chunk_log < 12   ? LCZ_FLAW_FIELD
                                                     : in.chunk_log > 21 ? LCZ_FLAW_UNSUPPORTED
                                                                         : LCZ_FLAW_NONE);
        CHECK(out.chunk_log == in.chunk_log && out.continues == in.continues &&
              out.gpu_decodable == in.gpu_decodable);
    }
}

static lcz_flaw chunk_flaw(uint32_t raw_size, uint32_t stored_size) {
    lcz_chunk_header in = {{0x1122334455667788, raw_size, stored_size, 99, 3}, 1ULL << 40, 7}, out;
    uint8_t bytes[LCZ_CHUNK_HEADER_BYTES];
    lcz_chunk_header_write(bytes, &in);
    lcz_flaw flaw = lcz_chunk_header_read(bytes, 12, &out);
    CHECK(out.chunk.raw_hash == in.chunk.raw_hash && out.chunk.raw_size == raw_size);
    CHECK(out.chunk.stored_size == stored_size && out.chunk.payload_check == 99);
    CHECK_EQ(out.chunk.pipeline, 3);
    CHECK(out.position == in.position && out.tag == in.tag);
    return flaw;
}

static void chunk_sizes_keep_their_limits(void) {
    CHECK_EQ(chunk_flaw(1, 0), LCZ_FLAW_NONE);
    CHECK_EQ(chunk_flaw(4096, 4096), LCZ_FLAW_NONE);
    CHECK_EQ(chunk_flaw(0, 0), LCZ_FLAW_FIELD);
    CHECK_EQ(chunk_flaw(4097, 1), LCZ_FLAW_FIELD);
    CHECK_EQ(chunk_flaw(100, 101), LCZ_FLAW_FIELD);
}

static lcz_flaw footer_flaw(lcz_footer in) {
    uint8_t bytes[LCZ_FOOTER_BYTES], again[LCZ_FOOTER_BYTES];
    lcz_footer out;
    lcz_footer_write(bytes, &in);
    lcz_flaw flaw = lcz_footer_read(bytes, &out);
    lcz_footer_write(again, &out);
    CHECK_BYTES(again, bytes, sizeof bytes);
    return flaw;
}

static void footers_keep_their_limits(void) {
    lcz_footer bad[8];
    for (size_t i = 0; i < 8; i++)
        bad[i] = middle_footer;
    bad[0].frame_size = 16 + 3 * 48 + 48 + 48 - 16;
    bad[1].frame_size = 4097;
    bad[2].raw_size = 2;
    bad[3].raw_size = 3 * LCZ_CHUNK_MAX_BYTES + 1;
    bad[4].chunks = bad[4].raw_size = LCZ_FRAME_MAX_CHUNKS + 1;
    bad[5].skippables = LCZ_FRAME_MAX_SKIPPABLES + 1;
    bad[4].frame_size = bad[5].frame_size = 1 << 30;
    bad[6].continues = false;
    bad[7].position = 1ULL << 63;
    CHECK_EQ(footer_flaw(middle_footer), LCZ_FLAW_NONE);
    for (size_t i = 0; i < 8; i++) {
        TEST_CASE(i, "bad footer");
        CHECK_EQ(footer_flaw(bad[i]), LCZ_FLAW_FIELD);
    }
}

static void a_frame_follows_only_its_predecessor(void) {
    lcz_footer next = middle_footer, first = {0};
    next.position += middle_footer.raw_size;
    next.number = 0;
    CHECK(lcz_footer_follows(&middle_footer, &next) && lcz_footer_follows(&first, &first));
    CHECK(!lcz_footer_follows(&middle_footer, &first) && !lcz_footer_follows(&first, &next));
    CHECK(!lcz_footer_follows(&middle_footer, &middle_footer));
    next.tag++;
    CHECK(!lcz_footer_follows(&middle_footer, &next));
}

static void sums_of_terms_see_a_swap(void) {
    for (uint64_t i = 1; i < 1000; i++) {
        CHECK(lcz_digest_term(i, 0) + lcz_digest_term(0, i << 12) !=
              lcz_digest_term(0, 0) + lcz_digest_term(i, i << 12));
    }
}

static void skippable_records_are_padded_and_checked_whole(void) {
    for (uint32_t size = 0; size <= 33; size++) {
        uint32_t total = lcz_skippable_record_size(size);
        uint8_t *record = memset(test_alloc(total), 0x5A, total);
        lcz_skippable head;
        lcz_skippable_enclose(record, (lcz_skippable){77, size});
        CHECK(!lcz_skippable_head_read(record, &head) && head.kind == 77 && head.size == size);
        CHECK(total % 16 == 0 && lcz_skippable_is_intact(record, size));
        for (uint32_t at = 0; at < total; at++) {
            record[at] ^= 1;
            CHECK(!lcz_skippable_is_intact(record, size));
            record[at] ^= 1;
        }
        free(record);
    }
}

int main(void) {
    RUN_TEST(frame_headers_read_back);
    RUN_TEST(chunk_sizes_keep_their_limits);
    RUN_TEST(footers_keep_their_limits);
    RUN_TEST(a_frame_follows_only_its_predecessor);
    RUN_TEST(sums_of_terms_see_a_swap);
    RUN_TEST(skippable_records_are_padded_and_checked_whole);
    return 0;
}
