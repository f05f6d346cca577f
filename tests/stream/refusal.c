/* What the tests of damage share. */
#include "tests/stream/refusal.h"

lcz_context *context;
size_t cases;

void check_prefix(bytes out, bytes original) {
    CHECK_LE(out.size, original.size);
    CHECK_BYTES(out.data, original.data, out.size);
}

lcz_status check_refused(bytes damaged, bytes original) {
    bytes out = {0};
    CHECK(decode_seeking(context, damaged, &out) != LCZ_OK);
    check_prefix(out, original);
    lcz_status status = decode_reader(context, damaged, 100, &out);
    check_prefix(out, original);
    size_t delivered = out.size;
    CHECK_EQ(decode_buffer(context, damaged, 2 * original.size + 1, &out), status);
    CHECK_EQ(out.size, delivered);
    check_prefix(out, original);
    CHECK(status != LCZ_OK);
    CHECK_SAYS(context, "offset");
    free(out.data);
    cases++;
    return status;
}

bytes in_steps(bytes original, size_t step, unsigned records) {
    bytes packed = {0};
    lcz_writer *writer = NULL;
    CHECK_OK(lcz_writer_open(context, append_sink, &packed, &writer));
    for (size_t at = 0; at < original.size; at += step) {
        CHECK_OK(lcz_writer_write(writer, original.data + at, step));
        CHECK_OK(lcz_writer_cut(writer));
        for (unsigned i = 0; i < records; i++)
            CHECK_OK(lcz_writer_record(writer, LCZ_RECORD_KIND_USER, "note", 4));
    }
    CHECK_OK(lcz_writer_finish(writer));
    lcz_writer_close(writer);
    return packed;
}
