/* Lags that the encoder never chooses reach across the device's slices as they do on the CPU. */
#ifdef __CUDACC__
/* nvcc compiles format/ for the device too, where it needs the device's hash. */
#include "codec/cuda/xxh3.cuh"
#endif

#include "codec/cpu.h"
#include "codec/pipeline/layout.h"
#include "format/chunk_header.h"
#include "format/footer.h"
#include "tests/gpu/streams.cuh"

#include <algorithm>
#include <array>
#include <string>

/* A slice, and the unit in which the end of one is kept for the next. */
constexpr uint32_t SLICE = 32 * KIB, HISTORY_UNIT = KIB;
constexpr size_t PAYLOAD = LCZ_FRAME_HEADER_BYTES + LCZ_CHUNK_HEADER_BYTES;
constexpr size_t FIELD = PAYLOAD + LCZ_RECORD_ALIGNMENT;

using Lags = std::array<uint32_t, LCZ_MAX_LAGS>;

template <typename Header> static Header header_at(const Bytes &stream, size_t at) {
    Header header;
    CHECK(at + sizeof header <= stream.size());
    memcpy(&header, &stream[at], sizeof header);
    return header;
}

static lcz_chunk_header chunk_header(const Bytes &stream) {
    lcz_chunk_header header;
    CHECK_EQ(lcz_chunk_header_read(&stream[LCZ_FRAME_HEADER_BYTES], LCZ_CHUNK_LOG_MAX, &header),
             LCZ_FLAW_NONE);
    return header;
}

/* A random walk with stretches that call for `mask`. A fill mask covers all the third slice. */
static Bytes walk(test_random *random, uint32_t width, uint32_t mask, size_t size) {
    Bytes bytes(size);
    uint64_t value = test_random_next(random), left = 0;
    bool gap = false;
    for (size_t at = 0; at < size; at += width, left--) {
        if (left == 0) {
            gap = !gap;
            left = 1 + test_random_below(random, mask == LCZ_MASK_FILL ? 200 : 20);
        }
        const bool masked =
            (gap && mask != LCZ_MASK_NONE) || (at / SLICE == 2 && mask == LCZ_MASK_FILL);
        if (!masked)
            value += 2 * test_random_below(random, 62) - 61;
        const uint64_t element = masked && mask == LCZ_MASK_FILL ? 0 : value;
        memcpy(&bytes[at], &element, width);
    }
    return bytes;
}

static size_t main_series_at(const Bytes &stream) {
    return FIELD + header_at<lcz_field_header>(stream, FIELD).series_at;
}

/* Filters would keep the series out of the slices. */
static bool is_one_field(const Bytes &stream, uint32_t width, uint32_t mask, size_t size) {
    const auto section = header_at<lcz_section_header>(stream, PAYLOAD);
    return chunk_header(stream).chunk.pipeline == LCZ_PIPELINE_NUMERIC && section.width == width &&
           section_is_plain(&section, (uint32_t)size) &&
           header_at<lcz_field_header>(stream, FIELD).mask == mask &&
           !header_at<lcz_series_header>(stream, main_series_at(stream)).filtered;
}

/* A stream of one chunk, which is one field with that mask. The planner goes by samples, so it may
 * take a few walks. */
static Bytes one_field(test_random *random, uint32_t width, uint32_t mask, size_t size) {
    /* Bytes get a fill mask only by trial. */
    const int level = width == 1 && mask == LCZ_MASK_FILL ? 7 : 5;
    Context context(level, (size_t)1 << lcz_chunk_log((uint32_t)size));
    CHECK_EQ(lcz_set_type(context, ("u" + std::to_string(8 * width)).c_str()), LCZ_OK);
    for (uint32_t attempt = 0;; attempt++) {
        CHECK(attempt < 20);
        Bytes stream = host_compress(context, walk(random, width, mask, size));
        if (is_one_field(stream, width, mask, size))
            return stream;
    }
}

static uint32_t draw_lag(test_random *random, uint32_t width, uint32_t count, bool only_long) {
    const auto below = [=](uint32_t bound) { return (uint32_t)test_random_below(random, bound); };
    const auto around = [=](uint32_t bytes) { return bytes / width - 1 + below(3); };
    const uint32_t kinds[] = {
        around(SLICE), around(2 * SLICE), 1 + below(count - 1), count - 1, 1, 1,
        around(16),    3 + 2 * below(10), around(HISTORY_UNIT)};
    return std::min(kinds[below(only_long ? 4 : std::size(kinds))], count - 1);
}

/* Gives the main series other lags, and the stream the checks of `raw`, which it now stands for. */
static Bytes with_lags(Bytes stream, const Lags &lags, Bytes *raw) {
    memcpy(&stream[main_series_at(stream) + offsetof(lcz_series_header, lags)], lags.data(),
           sizeof lags);

    lcz_chunk_header header = chunk_header(stream);
    lcz_chunk *chunk = &header.chunk;
    lcz_cpu *cpu = lcz_cpu_create(lcz_isa_best());
    CHECK(cpu != nullptr);
    raw->assign(chunk->raw_size, 0);
    lcz_cpu_check_chunk(cpu, raw->data(), &stream[PAYLOAD], chunk);
    /* The hash is that of zeros, but it is compared only once the bytes are in place. */
    CHECK_EQ(lcz_cpu_decode_chunk(cpu, chunk, &stream[PAYLOAD], raw->data()), LCZ_VERDICT_CHECKSUM);
    lcz_cpu_check_chunk(cpu, raw->data(), &stream[PAYLOAD], chunk);
    lcz_cpu_destroy(cpu);

    uint8_t *closing = &stream[stream.size() - LCZ_FOOTER_BYTES];
    lcz_footer footer;
    CHECK_EQ(lcz_footer_read(closing, &footer), LCZ_FLAW_NONE);
    footer.tag = header.tag = lcz_stream_tag(chunk->raw_hash);
    footer.digest = lcz_digest_term(chunk->raw_hash, 0);
    lcz_chunk_header_write(&stream[LCZ_FRAME_HEADER_BYTES], &header);
    lcz_footer_write(closing, &footer);
    return stream;
}

/* The first case has four long lags, whose history mostly finds no room. */
static void check_lags(uint64_t seed, uint32_t width, uint32_t mask, size_t size, uint32_t cases) {
    TEST_CASE(seed, "width %u, mask %u, %zu bytes", width, mask, size);
    test_random random = {test_random_at(seed, 0)};
    const Bytes sound = one_field(&random, width, mask, size);
    for (uint32_t i = 0; i < cases; i++) {
        Lags lags = {};
        for (uint32_t j = 0; j < LCZ_MAX_LAGS - i % LCZ_MAX_LAGS; j++)
            lags[j] = draw_lag(&random, width, (uint32_t)(size / width), i == 0);
        TEST_CASE(seed, "width %u, mask %u, %zu bytes, lags %u %u %u %u", width, mask, size,
                  lags[0], lags[1], lags[2], lags[3]);
        Bytes raw;
        const Bytes stream = with_lags(sound, lags, &raw);
        check_same(succeeded(device_decompress(stream, size, {i % 3, i % 5})), raw);
    }
}

static void any_lags_decode_as_on_the_cpu() {
    uint64_t seed = 0;
    for (uint32_t width = 1; width <= 8; width *= 2)
        for (uint32_t mask : {LCZ_MASK_NONE, LCZ_MASK_FILL, LCZ_MASK_REPEAT}) {
            check_lags(++seed, width, mask, 4 * SLICE - 37 * width, quick ? 9 : 100);
            check_lags(++seed, width, mask, 3 * SLICE + width, quick ? 4 : 50);
            if (!quick)
                check_lags(seed, width, mask, LCZ_CHUNK_MAX_BYTES, 9);
        }
}

int main(int argc, char **argv) {
    skip_without_gpu();
    choose_cases(argc, argv);
    RUN_TEST(any_lags_decode_as_on_the_cpu);
    return 0;
}
