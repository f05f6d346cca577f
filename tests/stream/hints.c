/* Hints of records and shapes, and changing them under an open writer. */
#include "stream/context.h"
#include "tests/stream/harness.h"
#include "tests/support/data.h"

static lcz_codec_options options_of(const lcz_context *context) {
    return lcz_params_codec_options(&context->params);
}

static void a_record_type_gives_its_fields(void) {
    static const uint8_t fields[] = {4, 4, 4, 1, 3 | LCZ_FIELD_BIG_ENDIAN, 2, 8};
    lcz_context *context = new_context(1);
    CHECK_OK(lcz_set_type(context, "f64be"));
    CHECK_OK(lcz_set_type(context, "f32x3,u8, i24be,u16le,f64x1"));
    lcz_codec_options options = options_of(context);
    CHECK(options.width == 0 && !options.big_endian);
    CHECK(options.record.count == COUNT(fields) && options.record.bytes == 26);
    CHECK_BYTES(options.record.fields, fields, sizeof fields);
    CHECK_OK(lcz_set_type(context, "i24"));
    CHECK(options_of(context).record.count == 1 && options_of(context).record.bytes == 3);
    CHECK_OK(lcz_set(context, LCZ_PARAM_TYPE_WIDTH, 2));
    CHECK_EQ(options_of(context).record.count, 0);
    CHECK_OK(lcz_set_type(context, "f64x128"));
    CHECK_OK(lcz_set_type(context, "auto"));
    CHECK(options_of(context).record.count == 0 && options_of(context).width == 0);
    lcz_context_destroy(context);
}

static void a_bad_record_type_changes_nothing(void) {
    static const char *const bad[][2] = {
        {"f32,", "such as"},         {",f32", "such as"},
        {"f32x0", "such as"},        {"f32x-1", "such as"},
        {"auto,u8", "such as"},      {"u8 u8", "such as"},
        {"f32lebe", "such as"},      {"u8x129", "128 fields"},
        {"u8x128,u8", "128 fields"}, {"u8x99999999999999999999", "128 fields"}};
    lcz_context *context = new_context(1);
    CHECK_OK(lcz_set_type(context, "u16,u8"));
    for (size_t i = 0; i < COUNT(bad); i++) {
        TEST_CASE(i, "%s", bad[i][0]);
        CHECK_EQ(lcz_set_type(context, bad[i][0]), LCZ_ERROR_ARGUMENT);
        CHECK_SAYS(context, bad[i][1]);
        CHECK_EQ(options_of(context).record.bytes, 3);
    }
    lcz_context_destroy(context);
}

static void a_shape_gives_rows_and_planes(void) {
    static const struct {
        size_t rank;
        uint64_t dimensions[5];
        uint32_t row, plane;
    } shapes[] = {
        {2, {100, 50}, 50, 0},
        {1, {100}, 0, 0},
        {4, {7, 20, 30, 40}, 40, 1200},
        {5, {1, 20, 1, 30, 1}, 30, 0},
        {2, {1000, 3}, 0, 0},
        {3, {480, 640, 3}, 1920, 0},
        {4, {9, 480, 640, 4}, 2560, 2560 * 480},
        {3, {100, 2, 2}, 4, 0},
        {3, {9, 1 << 20, 1 << 20}, 1 << 20, 0},
        {3, {9, UINT64_MAX, UINT64_MAX}, 0, 0},
        {2, {5, 0}, 0, 0},
        {3, {8, 9, 10}, 10, 90},
        {0, {0}, 0, 0},
    };
    lcz_context *context = new_context(1);
    for (size_t i = 0; i < COUNT(shapes); i++) {
        TEST_CASE(i, "shape");
        CHECK_OK(lcz_set_shape(context, shapes[i].dimensions, shapes[i].rank));
        CHECK_EQ(options_of(context).row, shapes[i].row);
        CHECK_EQ(options_of(context).plane, shapes[i].plane);
    }
    CHECK_OK(lcz_set_shape(context, (const uint64_t[]){8, 9, 10}, 3));
    CHECK_OK(lcz_set(context, LCZ_PARAM_ROW, 7));
    CHECK(options_of(context).row == 7 && options_of(context).plane == 0);
    CHECK_EQ(lcz_set_shape(context, NULL, 1), LCZ_ERROR_ARGUMENT);
    lcz_context_destroy(context);
}

static void check_first_chunk_is(bytes stream, uint64_t number, bytes alone) {
    lcz_chunk_info own = chunk_info(stream, number), expected = chunk_info(alone, 0);
    CHECK_EQ(own.compressed_size, expected.compressed_size);
    CHECK_BYTES(stream.data + own.compressed_offset + LCZ_CHUNK_HEADER_BYTES,
                alone.data + expected.compressed_offset + LCZ_CHUNK_HEADER_BYTES,
                own.compressed_size - LCZ_CHUNK_HEADER_BYTES);
}

/* The arrays are equal, so only their hints set their chunks apart. */
static void each_array_of_a_writer_is_coded_with_its_own_hints(void) {
    enum { SIZE = 40 * KIB, CHUNKS_EACH = 2 };
    static const char *const types[] = {"u8", "i32", "u16be", "i32", "u8", "auto"};
    lcz_context *context = new_context(4);
    CHECK_OK(lcz_set(context, LCZ_PARAM_GPU_DECODABLE, 1));
    bytes array = {test_alloc(SIZE), SIZE, SIZE}, packed = {0}, all = {0};
    test_fill("smooth/4", 1, array.data, SIZE);
    lcz_writer *writer = NULL;
    CHECK_OK(lcz_writer_open(context, append_sink, &packed, &writer));
    for (size_t i = 0; i < COUNT(types); i++) {
        CHECK_OK(lcz_set_type(context, types[i]));
        CHECK_OK(lcz_writer_write(writer, array.data, 100));
        CHECK_OK(lcz_set_type(context, "f64"));
        CHECK_OK(lcz_set_type(context, types[i])); /* no change in all, so no cut */
        CHECK_OK(lcz_writer_write(writer, array.data + 100, SIZE - 100));
        append(&all, array.data, SIZE);
    }
    CHECK_EQ(lcz_set(context, LCZ_PARAM_CHUNK_SIZE, MIB), LCZ_ERROR_ARGUMENT);
    CHECK_OK(lcz_writer_finish(writer));
    lcz_writer_close(writer);
    CHECK_EQ(lcz_get_stat(context, LCZ_STAT_CHUNKS), COUNT(types) * CHUNKS_EACH);
    CHECK(chunk_info(packed, CHUNKS_EACH).compressed_size < chunk_info(packed, 0).compressed_size);
    for (size_t i = 0; i < COUNT(types); i++) {
        TEST_CASE(i, "%s", types[i]);
        CHECK_OK(lcz_set_type(context, types[i]));
        bytes alone = compressed(context, array);
        check_first_chunk_is(packed, i * CHUNKS_EACH, alone);
        free(alone.data);
    }
    check_restores(context, packed, all);
    lcz_context_destroy(context);
    free(array.data);
    free(packed.data);
    free(all.data);
}

static int failing_sink(void *user, const void *data, size_t size) {
    (void)user, (void)data, (void)size;
    return 1;
}

static void a_hint_does_not_hide_a_writers_failure(void) {
    lcz_context *context = new_context(1);
    lcz_writer *writer = NULL;
    lcz_reader *reader = NULL;
    CHECK_OK(lcz_writer_open(context, failing_sink, NULL, &writer));
    CHECK_EQ(lcz_writer_flush(writer), LCZ_ERROR_WRITE);
    CHECK_OK(lcz_set(context, LCZ_PARAM_ROW, 9));
    CHECK_EQ(lcz_writer_finish(writer), LCZ_ERROR_WRITE);
    lcz_writer_close(writer);
    CHECK_OK(lcz_reader_open_fd(context, 0, &reader));
    CHECK_EQ(lcz_set(context, LCZ_PARAM_ROW, 9), LCZ_ERROR_ARGUMENT);
    lcz_reader_close(reader);
    lcz_context_destroy(context);
}

int main(void) {
    RUN_TEST(a_record_type_gives_its_fields);
    RUN_TEST(a_bad_record_type_changes_nothing);
    RUN_TEST(a_shape_gives_rows_and_planes);
    RUN_TEST(each_array_of_a_writer_is_coded_with_its_own_hints);
    RUN_TEST(a_hint_does_not_hide_a_writers_failure);
    return 0;
}
