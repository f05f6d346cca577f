/* The device refuses what the CPU refuses, within its buffers, and decodes well afterwards. */
#ifdef __CUDACC__
/* nvcc compiles format/ for the device too, where it needs the device's hash. */
#include "codec/cuda/primitives/xxh3.cuh"
#endif

#include "format/chunk_header.h"
#include "format/footer.h"
#include "format/skippable.h"

#ifndef __CUDACC__
/* The headers above have taken the host's hash, and the kernels' headers name their own. */
#undef LCZ_FORMAT_HASH
#endif
#include "stream/device/locate.cuh"
#include "tests/gpu/streams.cuh"

/* Decodes all the streams in one launch, a sound one last, and compares each with the CPU. */
static std::vector<Outcome> check_against_cpu(std::vector<Bytes> streams, const Bytes &sound,
                                              size_t capacity, bool same_status = true) {
    streams.push_back(sound);
    std::vector<Outcome> outcomes =
        run_batch(streams, capacity,
                  Workspace(lcz_cuda_decompress_workspace_size, nullptr, streams.size(), capacity),
                  lcz_cuda_decompress_batch);
    Context context(5);
    for (size_t i = 0; i < streams.size(); i++) {
        TEST_CASE(i, "stream %zu of %zu, device status %d", i, streams.size(),
                  outcomes[i].result.status);
        Outcome expected = host_decompress(context, streams[i], capacity);
        CHECK_EQ(outcomes[i].result.status == LCZ_OK, expected.result.status == LCZ_OK);
        if (same_status)
            CHECK_EQ(outcomes[i].result.status, expected.result.status);
        check_same(outcomes[i].bytes, expected.bytes);
    }
    CHECK_EQ(outcomes.back().result.status, LCZ_OK);
    outcomes.pop_back();
    return outcomes;
}

/* Short chunks of each pipeline, with skippable records before, among and after them. */
static Bytes annotated_stream(size_t record_size) {
    Context context(1, 4 * KIB);
    Bytes stream, note = sample("text/1", 1, record_size);
    lcz_writer *writer = nullptr;
    CHECK_EQ(lcz_writer_open(context, append, &stream, &writer), LCZ_OK);
    CHECK_EQ(lcz_writer_record(writer, LCZ_RECORD_KIND_USER, note.data(), 3), LCZ_OK);
    for (const Bytes &part : {sample("random/1", 1, 21), Bytes(100), sample("counter/4", 1, 600)}) {
        CHECK_EQ(lcz_writer_write(writer, part.data(), part.size()), LCZ_OK);
        CHECK_EQ(lcz_writer_record(writer, LCZ_RECORD_KIND_USER, note.data(), note.size()), LCZ_OK);
    }
    CHECK_EQ(lcz_writer_finish(writer), LCZ_OK);
    lcz_writer_close(writer);
    return stream;
}

static Bytes loose_record(uint32_t size) {
    Bytes record = sample("text/1", 2, lcz_skippable_record_size(size));
    lcz_skippable_enclose(record.data(), {LCZ_RECORD_KIND_USER, size});
    return record;
}

/* A stream of one chunk that has an index and a footer, because its writer was cut. */
static Bytes long_form(const Bytes &raw) {
    Context context(1);
    Bytes stream;
    lcz_writer *writer = nullptr;
    CHECK_EQ(lcz_writer_open(context, append, &stream, &writer), LCZ_OK);
    CHECK_EQ(lcz_writer_write(writer, raw.data(), raw.size()), LCZ_OK);
    CHECK_EQ(lcz_writer_cut(writer), LCZ_OK);
    CHECK_EQ(lcz_writer_finish(writer), LCZ_OK);
    lcz_writer_close(writer);
    return stream;
}

/* A stream whose frames hold one stored chunk each, which no writer of ours would make. */
static std::vector<Bytes> continued_frames(uint32_t count) {
    constexpr uint32_t SIZE = 16, RECORD = LCZ_FRAME_HEADER_BYTES;
    constexpr uint32_t INDEX = RECORD + LCZ_CHUNK_HEADER_BYTES + SIZE;
    std::vector<Bytes> frames;
    lcz_footer footer = {};
    for (uint32_t i = 0; i < count; i++) {
        Bytes frame = long_form(sample("random/1", i, SIZE));
        lcz_frame_header opening = {LCZ_CHUNK_LOG_MIN, i > 0, true};
        lcz_frame_header_write(frame.data(), &opening);
        lcz_chunk_header header;
        CHECK_EQ(lcz_chunk_header_read(&frame[RECORD], LCZ_CHUNK_LOG_MIN, &header), LCZ_FLAW_NONE);
        header.position = i * SIZE;
        header.tag = i > 0 ? footer.tag : header.tag;
        lcz_chunk_header_write(&frame[RECORD], &header);
        uint64_t digest = footer.digest + lcz_digest_term(header.chunk.raw_hash, header.position);
        uint8_t *closing = &frame[INDEX + lcz_index_size(1)];
        CHECK_EQ(lcz_footer_read(closing, &footer), LCZ_FLAW_NONE);
        footer.position = header.position;
        footer.digest = digest;
        footer.tag = header.tag;
        footer.number = (uint16_t)i;
        footer.continues = i > 0;
        footer.continued = i + 1 < count;
        lcz_footer_write(closing, &footer);
        frames.push_back(frame);
    }
    return frames;
}

static Bytes every_feature() {
    std::vector<Bytes> frames = continued_frames(2);
    const Context context(1);
    return host_compress(context, sample("random/1", 1, 3)) + annotated_stream(5) +
           loose_record(9) + frames[0] + frames[1] + host_compress(context, Bytes(7)) +
           host_compress(context, {}) + host_compress(context, sample("counter/4", 1, 200));
}

static void every_frame_feature_decodes() {
    std::vector<Bytes> frames = continued_frames(3);
    Bytes stream = every_feature() + annotated_stream(3000) + frames[0] + loose_record(2049) +
                   frames[1] + frames[2] + loose_record(0);
    Bytes raw = succeeded(host_decompress(Context(1), stream, 4 * KIB));
    check_same(succeeded(device_decompress(stream, raw.size())), raw);
    check_same(succeeded(device_decompress(stream, 40 * MIB, {5, 9})), raw);
}

static void flips_and_cuts_anywhere_are_reported() {
    Bytes sound = every_feature();
    std::vector<Bytes> flipped, cut;
    for (size_t at = 0; at < sound.size(); at++) {
        if (!quick || at % 3 == 0) {
            flipped.push_back(sound);
            flipped.back()[at] ^= (uint8_t)(1U << at % 8);
        }
        if (at % 16 == 0 || at % 16 == at / 16 % 16)
            cut.emplace_back(sound.data(), sound.data() + at);
    }
    for (const Outcome &outcome : check_against_cpu(flipped, sound, KIB))
        CHECK(outcome.result.status != LCZ_OK);
    check_against_cpu(cut, sound, KIB);
}

/* Flips bits of the chunk headers and footers, and gives them a matching check again. */
static void resealed_structures_are_judged_as_on_the_cpu() {
    std::vector<Bytes> frames = continued_frames(2), streams;
    Bytes sound = frames[0] + frames[1];
    for (size_t start : {(size_t)0, frames[0].size()})
        for (size_t at : {start + LCZ_FRAME_HEADER_BYTES, start + frames[0].size() - 48})
            for (size_t bit = 0; bit < 44 * 8; bit += quick ? 7 : 1) {
                streams.push_back(sound);
                streams.back()[at + bit / 8] ^= (uint8_t)(1U << bit % 8);
                lcz_seal(&streams.back()[at], 48);
            }
    /* The device believes a footer's size before it sees the chunks. */
    check_against_cpu(streams, sound, KIB, false);
}

/* Frames with these numbers of small stored chunks: one stream, or a stream each. */
static std::vector<Bytes> frames_of(const std::vector<uint32_t> &chunk_counts, bool one_stream) {
    constexpr uint32_t SIZE = 16, RECORD_BYTES = LCZ_CHUNK_HEADER_BYTES + SIZE;
    const Bytes model = continued_frames(1)[0];
    lcz_chunk_header header;
    CHECK_EQ(lcz_chunk_header_read(&model[LCZ_FRAME_HEADER_BYTES], LCZ_CHUNK_LOG_MIN, &header),
             LCZ_FLAW_NONE);
    std::vector<Bytes> frames;
    lcz_footer footer = {};
    for (uint32_t chunks : chunk_counts) {
        lcz_footer next = {};
        if (footer.continued) {
            next.position = footer.position + footer.raw_size;
            next.digest = footer.digest;
            next.number = (uint16_t)(footer.number + 1);
            next.continues = true;
        }
        footer = next;
        footer.continued = one_stream && frames.size() + 1 < chunk_counts.size();
        footer.chunks = chunks;
        footer.tag = header.tag;
        footer.frame_size =
            LCZ_FRAME_HEADER_BYTES + chunks * RECORD_BYTES + lcz_frame_tail_size(chunks);
        Bytes frame(footer.frame_size);
        const lcz_frame_header opening = {LCZ_CHUNK_LOG_MIN, footer.continues, true};
        lcz_frame_header_write(frame.data(), &opening);
        uint8_t *index = &frame[lcz_footer_index_offset(&footer)];
        lcz_index_outline_write(index, chunks, 0);
        for (uint32_t i = 0; i < chunks; i++, footer.raw_size += SIZE) {
            const lcz_index_entry entry = {i * SIZE, LCZ_FRAME_HEADER_BYTES + i * RECORD_BYTES};
            header.position = footer.position + entry.raw_offset;
            memcpy(&frame[entry.record_offset], &model[LCZ_FRAME_HEADER_BYTES], RECORD_BYTES);
            lcz_chunk_header_write(&frame[entry.record_offset], &header);
            lcz_index_entry_write(index, i, entry);
            footer.digest += lcz_digest_term(header.chunk.raw_hash, header.position);
            footer.index_check += lcz_index_term(i, entry);
        }
        lcz_footer_write(&frame[frame.size() - LCZ_FOOTER_BYTES], &footer);
        frames.push_back(frame);
    }
    return frames;
}

static Bytes joined(const std::vector<Bytes> &frames, size_t count) {
    Bytes stream;
    for (size_t i = 0; i < count; i++)
        stream.insert(stream.end(), frames[i].begin(), frames[i].end());
    return stream;
}

/* Two such flips cancel in any sum over frames, whatever odd weights it gives them. */
static void flip_top_bit_of_sum(Bytes *frame, bool of_digest) {
    uint8_t *closing = &(*frame)[frame->size() - LCZ_FOOTER_BYTES];
    lcz_footer footer;
    CHECK_EQ(lcz_footer_read(closing, &footer), LCZ_FLAW_NONE);
    if (of_digest)
        footer.digest ^= 1ULL << 63;
    else
        footer.index_check ^= 1U << 31;
    lcz_footer_write(closing, &footer);
}

/* The room for the output decides how many blocks look for chunks. */
constexpr size_t ROOM_FOR_ONE_BLOCK = 128 * KIB, ROOM_FOR_BLOCKS = 40 * MIB;

static void check_forged_pair(std::vector<Bytes> frames, size_t first, size_t second,
                              bool of_digest, size_t capacity) {
    TEST_CASE(0, "the %s of frames %zu and %zu of %zu, with room for %zu bytes",
              of_digest ? "digests" : "index checks", first, second, frames.size(), capacity);
    flip_top_bit_of_sum(&frames[first], of_digest);
    flip_top_bit_of_sum(&frames[second], of_digest);
    const Bytes stream = joined(frames, frames.size());
    CHECK_EQ(host_decompress(Context(1), stream, capacity).result.status, LCZ_ERROR_CORRUPT);
    const lcz_cuda_result result = device_decompress(stream, capacity).result;
    CHECK_EQ(result.status, LCZ_ERROR_CORRUPT);
    CHECK_EQ(result.error_offset, joined(frames, first + 1).size() - LCZ_FOOTER_BYTES);
}

static void check_sound(const std::vector<Bytes> &frames, size_t capacity) {
    const Bytes stream = joined(frames, frames.size());
    check_same(succeeded(device_decompress(stream, capacity)),
               succeeded(host_decompress(Context(1), stream, capacity)));
}

static void sums_forged_in_two_frames_do_not_cancel() {
    for (bool one_stream : {false, true}) {
        const std::vector<Bytes> frames = frames_of({1, 130, 2, 129}, one_stream);
        for (size_t capacity : {ROOM_FOR_ONE_BLOCK, ROOM_FOR_BLOCKS}) {
            check_sound(frames, capacity);
            for (size_t first = 0; first < 3; first++)
                check_forged_pair(frames, first, std::min<size_t>(first + 2, 3),
                                  (first == 1) == one_stream, capacity);
        }
        std::vector<Bytes> small = frames_of({1, 2}, one_stream), streams;
        for (bool of_digest : {false, true}) {
            std::vector<Bytes> forged = small;
            for (Bytes &frame : forged)
                flip_top_bit_of_sum(&frame, of_digest);
            streams.push_back(joined(forged, 2));
        }
        for (const Outcome &outcome : check_against_cpu(streams, joined(small, 2), KIB))
            CHECK_EQ(outcome.result.status, LCZ_ERROR_CORRUPT);
    }
}

static void large_frames_are_checked_however_many() {
    const std::vector<Bytes> frames =
        frames_of(std::vector<uint32_t>(LCZ_MAX_SHARED_FRAMES + 2, 129), true);
    check_sound(frames, ROOM_FOR_BLOCKS);
    check_forged_pair(frames, 0, 1, false, ROOM_FOR_BLOCKS);
}

static void frames_out_of_place_are_reported() {
    std::vector<Bytes> f = continued_frames(3);
    std::vector<Bytes> streams = {f[0] + f[1],
                                  f[1] + f[2],
                                  f[0] + f[2],
                                  f[1] + f[0] + f[2],
                                  f[0] + f[1] + f[1] + f[2],
                                  f[0] + every_feature(),
                                  f[0] + host_compress(Context(1), Bytes(1)) + f[1] + f[2]};
    std::vector<Outcome> outcomes = check_against_cpu(streams, f[0] + f[1] + f[2], KIB);
    for (size_t i = 0; i < streams.size(); i++)
        CHECK_EQ(outcomes[i].result.status,
                 i == 0 || i >= 5 ? LCZ_ERROR_TRUNCATED : LCZ_ERROR_CORRUPT);
}

static void statuses_name_the_cause_and_the_place() {
    Context context(1, 4 * KIB);
    Bytes raw = sample("random/1", 1, 12 * KIB), stream = host_compress(context, raw);
    auto status_of = [&](const Bytes &bytes) {
        return device_decompress(bytes, raw.size()).result.status;
    };
    CHECK_EQ(status_of({}), LCZ_ERROR_TRUNCATED);
    CHECK_EQ(status_of(raw), LCZ_ERROR_NOT_LCZ);
    CHECK_EQ(status_of(Bytes(stream.begin(), stream.end() - 1)), LCZ_ERROR_TRUNCATED);
    for (const Bytes &garbage : {Bytes(1), Bytes(512), sample("text/1", 1, 33)})
        CHECK_EQ(status_of(stream + garbage), LCZ_ERROR_CORRUPT);

    /* A later version's frame may end in any way. */
    Bytes later(stream.begin(), stream.end() - 5);
    later[LCZ_MAGIC_BYTES]++;
    lcz_seal(later.data(), LCZ_FRAME_HEADER_BYTES);
    CHECK_EQ(status_of(later), LCZ_ERROR_UNSUPPORTED);

    stream[6 * KIB] ^= 1;
    stream[10 * KIB] ^= 1;
    lcz_cuda_result result = device_decompress(stream, raw.size()).result;
    CHECK_EQ(result.status, LCZ_ERROR_CORRUPT);
    CHECK_EQ(result.error_offset, LCZ_FRAME_HEADER_BYTES + LCZ_CHUNK_HEADER_BYTES + 4 * KIB);

    context.set(LCZ_PARAM_GPU_DECODABLE, 0);
    CHECK_EQ(status_of(host_compress(context, raw)), LCZ_OK);
    const Bytes text = sample("text/1", 1, 8 * KIB), numbers = host_compress(context, raw);
    result = device_decompress(numbers + host_compress(context, text), 20 * KIB).result;
    CHECK_EQ(result.status, LCZ_ERROR_HOST_ONLY);
    CHECK_EQ(result.error_offset, numbers.size() + LCZ_FRAME_HEADER_BYTES);
}

/* An index may name one chunk thousands of times, and each would take its time to decode. */
static void nothing_is_decoded_behind_a_false_index() {
    const Bytes raw = sample("smooth/2", 1, 16 * KIB), untouched(raw.size(), 0x5A);
    Bytes stream = host_compress(Context(1, 4 * KIB), raw);
    uint8_t *index = &stream[stream.size() - lcz_frame_tail_size(4)];
    lcz_index_entry_write(index, 2, lcz_index_entry_read(index, 0));
    lcz_index_entry_write(index, 3, lcz_index_entry_read(index, 1));
    DeviceArray<uint8_t> src(stream), dst(untouched);
    DeviceArray<lcz_cuda_result> result(1);
    Workspace workspace(lcz_cuda_decompress_workspace_size, nullptr, 1, raw.size());
    CHECK_EQ(lcz_cuda_decompress(src.data(), src.size(), dst.data(), dst.size(), result.data(),
                                 workspace, nullptr),
             LCZ_OK);
    CHECK_EQ(result.read()[0].status, LCZ_ERROR_CORRUPT);
    check_same(dst.read(), untouched);
}

int main(int argc, char **argv) {
    skip_without_gpu();
    choose_cases(argc, argv);
    RUN_TEST(every_frame_feature_decodes);
    RUN_TEST(flips_and_cuts_anywhere_are_reported);
    RUN_TEST(resealed_structures_are_judged_as_on_the_cpu);
    RUN_TEST(sums_forged_in_two_frames_do_not_cancel);
    RUN_TEST(large_frames_are_checked_however_many);
    RUN_TEST(frames_out_of_place_are_reported);
    RUN_TEST(statuses_name_the_cause_and_the_place);
    RUN_TEST(nothing_is_decoded_behind_a_false_index);
    return 0;
}
