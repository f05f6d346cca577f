/* The kernels of level 1 write the CPU's bytes, decode them unaided, and judge damage as it does.
 */
#ifdef __CUDACC__
/* nvcc compiles format/ for the device too, where it needs the device's hash. */
#include "codec/cuda/xxh3.cuh"
#endif

#include "codec/cuda/decode.cuh"
#include "format/chunk_header.h"
#include "format/frame_header.h"
#include "tests/gpu/streams.cuh"

#include <string>

constexpr size_t FIRST_PAYLOAD = LCZ_FRAME_HEADER_BYTES + LCZ_CHUNK_HEADER_BYTES;

static lcz_chunk_header first_header(const Bytes &stream) {
    lcz_chunk_header header;
    CHECK_EQ(lcz_chunk_header_read(&stream[LCZ_FRAME_HEADER_BYTES], LCZ_CHUNK_LOG_MAX, &header),
             LCZ_FLAW_NONE);
    return header;
}

/* Columns that drift apart slowly, so that the differences at the stride are the small ones. */
static Bytes columns(uint32_t width, uint32_t stride, size_t size) {
    Bytes bytes = sample("random/1", stride, size);
    for (size_t at = (size_t)stride * width; at + width <= size; at += width) {
        uint64_t value = 0;
        memcpy(&value, &bytes[at - (size_t)stride * width], width);
        value += bytes[at] % 4;
        memcpy(&bytes[at], &value, width);
    }
    return bytes;
}

/* The general kernel would make up for a chunk that the lean one leaves, so this runs it alone. */
static void check_decoded_unaided(lcz_context *context, const Bytes &raw) {
    lcz_device_limits limits;
    CHECK_CUDA(lcz_current_limits(&limits));
    if (limits.shared_bytes < 80 * KIB)
        return;
    const Bytes stream = host_compress(context, raw);
    DeviceArray<uint8_t> src(stream), dst(raw.size());
    struct one_item {
        lcz_decode_queue queue;
        lcz_decode_item item;
    };
    const one_item given = {
        {1, (uint32_t)raw.size(), 0, 0, 0, 0},
        {first_header(stream).chunk, src.data() + FIRST_PAYLOAD, dst.data(), nullptr, 0}};
    DeviceArray<one_item> memory(std::vector<one_item>{given});
    CHECK_CUDA(lcz_launch_lean_decode(&memory.data()->queue, sizeof given, 0, limits, nullptr));
    CHECK_EQ(memory.read()[0].queue.finished, 1);
    check_same(dst.read(), raw);
}

static void every_kind_of_data() {
    for (size_t index = 0; index < test_data_count(); index++) {
        test_data data = test_data_at(index);
        size_t size = (!quick ? 200 * KIB : index % 4 == 0 ? 64 * KIB : 2 * KIB) + index * 7;
        TEST_CASE(index, "%s, %zu bytes", data.name, size);
        check_engines_agree(Context(1), sample(data.name, index, size));
    }
}

static void every_width_and_short_stride() {
    for (uint32_t width = 1; width <= 8; width *= 2)
        for (uint32_t stride = 1; stride <= 5; stride++) {
            TEST_CASE(stride, "width %u, stride %u", width, stride);
            Context context(1);
            CHECK_EQ(lcz_set_type(context, ("u" + std::to_string(8 * width)).c_str()), LCZ_OK);
            Bytes raw = columns(width, stride, 64 * KIB - (stride + width) % 2 * 37);
            check_engines_agree(context, raw);
            if (stride <= 4)
                check_decoded_unaided(context, raw);
        }
}

static void maps_views_and_plain_chunks_need_no_help() {
    for (const char *kind : {"zeros/1", "random/1", "smooth/2be", "weights/2", "weights/4",
                             "decimals/4", "decimals/8", "multiples/4"}) {
        TEST_CASE(1, "%s", kind);
        check_decoded_unaided(Context(1), sample(kind, 1, 9 * KIB + 3));
        check_decoded_unaided(Context(1), Bytes(3) + sample(kind, 1, 9 * KIB));
    }
}

/* The last element is the one that the tail's padding could hide. */
static void a_misfit_costs_only_its_chunk_the_map() {
    for (const char *kind : {"decimals/4", "decimals/8", "multiples/2"}) {
        TEST_CASE(1, "%s", kind);
        Bytes raw = sample(kind, 1, 12 * KIB + 1000);
        const size_t fitting = host_compress(Context(1, 4 * KIB), raw).size();
        raw[5 * KIB] ^= 1;
        raw[raw.size() - 8] ^= 1;
        CHECK(host_compress(Context(1, 4 * KIB), raw).size() > fitting);
        check_engines_agree(Context(1, 4 * KIB), raw);
    }
}

/* Flips each bit of the headers and the first levels, and gives the payload a matching check. */
static void rechecked_payloads_are_judged_as_on_the_cpu() {
    const Bytes raw = sample("decimals/4", 1, 2 * KIB), sound = host_compress(Context(1), raw);
    std::vector<Bytes> streams;
    for (uint32_t bit = 0; bit < 8 * 112; bit += quick ? 11 : 1) {
        Bytes stream = sound;
        lcz_chunk_header header = first_header(stream);
        uint8_t *word = &stream[FIRST_PAYLOAD + bit / 32 * 4];
        header.chunk.payload_check -= lcz_payload_term(bit / 32, lcz_get_le32(word));
        lcz_put_le32(word, lcz_get_le32(word) ^ 1U << bit % 32);
        header.chunk.payload_check += lcz_payload_term(bit / 32, lcz_get_le32(word));
        lcz_chunk_header_write(&stream[LCZ_FRAME_HEADER_BYTES], &header);
        streams.push_back(stream);
        streams.push_back(sound);
    }
    const std::vector<Outcome> outcomes = run_batch(
        streams, raw.size(),
        Workspace(lcz_cuda_decompress_workspace_size, nullptr, streams.size(), raw.size()),
        lcz_cuda_decompress_batch);
    for (size_t i = 0; i < streams.size(); i++) {
        TEST_CASE(i, "stream %zu", i);
        const Outcome expected = host_decompress(Context(1), streams[i], raw.size());
        CHECK_EQ(outcomes[i].result.status, expected.result.status);
        check_same(outcomes[i].bytes, expected.bytes);
    }
}

int main(int argc, char **argv) {
    skip_without_gpu();
    choose_cases(argc, argv);
    RUN_TEST(every_kind_of_data);
    RUN_TEST(every_width_and_short_stride);
    RUN_TEST(maps_views_and_plain_chunks_need_no_help);
    RUN_TEST(a_misfit_costs_only_its_chunk_the_map);
    RUN_TEST(rechecked_payloads_are_judged_as_on_the_cpu);
    return 0;
}
