/* nvCOMP on 64 KiB chunks, with no container, checksum or compaction counted against it. */
#include "bench/nvcomp_peers.h"

#include <algorithm>
#include <numeric>
#include <vector>

#include <nvcomp/ans.h>
#include <nvcomp/bitcomp.h>
#include <nvcomp/cascaded.h>
#include <nvcomp/lz4.h>
#include <nvcomp/zstd.h>

namespace {

constexpr size_t CHUNK_BYTES = 64 << 10;
constexpr size_t SLOT_ALIGNMENT = 256;

#if NVCOMP_VER_MAJOR >= 6
#define TEMP_SIZE(name, direction, ...) nvcompBatched##name##direction##GetTempSize(__VA_ARGS__, {})
#else
#define TEMP_SIZE(name, direction, ...)                                                            \
    nvcompBatched##name##direction##GetTempSizeAsync(__VA_ARGS__)
#endif

/* The codecs' functions differ in name and option types alone. */
#define DEFINE_CODEC(name)                                                                         \
    struct name {                                                                                  \
        nvcompBatched##name##CompressOpts_t encoding = nvcompBatched##name##CompressDefaultOpts;   \
        nvcompBatched##name##DecompressOpts_t decoding =                                           \
            nvcompBatched##name##DecompressDefaultOpts;                                            \
        static constexpr auto bound = nvcompBatched##name##CompressGetMaxOutputChunkSize;          \
        static constexpr auto compress = nvcompBatched##name##CompressAsync;                       \
        static constexpr auto decompress = nvcompBatched##name##DecompressAsync;                   \
        bool temp_sizes(size_t count, size_t *first, size_t *second) const {                       \
            const size_t total = count * CHUNK_BYTES;                                              \
            return !TEMP_SIZE(name, Compress, count, CHUNK_BYTES, encoding, first, total) &&       \
                   !TEMP_SIZE(name, Decompress, count, CHUNK_BYTES, decoding, second, total);      \
        }                                                                                          \
    }

DEFINE_CODEC(ANS);
DEFINE_CODEC(Bitcomp);
DEFINE_CODEC(Cascaded);
DEFINE_CODEC(LZ4);
DEFINE_CODEC(Zstd);

/* The arrays that a batch needs in device memory, each of one word per chunk. */
class Batch {
  public:
    enum Array { ORIGINAL, COMPRESSED, RESTORED, SIZES, STORED_SIZES, GOT_SIZES, STATUSES, ARRAYS };

    Batch(bench_device *device, size_t slot_size)
        : device(device), count(device->size / CHUNK_BYTES) {
        bench_reserve(&device->compressed, count * slot_size);
        std::vector<uintptr_t> words(ARRAYS * count);
        for (size_t i = 0; i < count; i++) {
            words[ORIGINAL * count + i] = address(device->original, i * CHUNK_BYTES);
            words[COMPRESSED * count + i] = address(device->compressed, i * slot_size);
            words[RESTORED * count + i] = address(device->restored, i * CHUNK_BYTES);
            words[SIZES * count + i] = CHUNK_BYTES;
        }
        const size_t bytes = words.size() * sizeof words[0];
        bench_device_copy(device, bench_reserve(&device->tables, bytes), words.data(), bytes);
    }

    template <typename T> T *array(Array which) const {
        return reinterpret_cast<T *>(device->tables.bytes + which * count * sizeof(uintptr_t));
    }

    size_t stored_size() const {
        std::vector<size_t> sizes(count);
        bench_device_copy(device, sizes.data(), array<size_t>(STORED_SIZES),
                          count * sizeof(size_t));
        return std::accumulate(sizes.begin(), sizes.end(), size_t{0});
    }

    bench_device *device;
    size_t count;

  private:
    static uintptr_t address(const bench_buffer &buffer, size_t offset) {
        return reinterpret_cast<uintptr_t>(buffer.bytes + offset);
    }
};

template <typename Codec> struct Job {
    Codec codec;
    Batch batch;
    size_t temp_size;

    static const char *encode(void *state) {
        const auto &[codec, b, temp_size] = *static_cast<Job *>(state);
        const nvcompStatus_t status = Codec::compress(
            b.template array<const void *>(Batch::ORIGINAL), b.template array<size_t>(Batch::SIZES),
            CHUNK_BYTES, b.count, b.device->workspace.bytes, temp_size,
            b.template array<void *>(Batch::COMPRESSED),
            b.template array<size_t>(Batch::STORED_SIZES), codec.encoding,
            b.template array<nvcompStatus_t>(Batch::STATUSES), b.device->stream);
        return status == nvcompSuccess ? nullptr : "nvCOMP refused to compress";
    }

    static const char *decode(void *state) {
        const auto &[codec, b, temp_size] = *static_cast<Job *>(state);
        const nvcompStatus_t status = Codec::decompress(
            b.template array<const void *>(Batch::COMPRESSED),
            b.template array<size_t>(Batch::STORED_SIZES), b.template array<size_t>(Batch::SIZES),
            b.template array<size_t>(Batch::GOT_SIZES), b.count, b.device->workspace.bytes,
            temp_size, b.template array<void *>(Batch::RESTORED), codec.decoding,
            b.template array<nvcompStatus_t>(Batch::STATUSES), b.device->stream);
        return status == nvcompSuccess ? nullptr : "nvCOMP refused to decompress";
    }
};

template <typename Codec>
const char *round_trip(bench_device *device, const Codec &codec, bench_row *row) {
    size_t bound = 0;
    size_t encoding_temp = 0;
    size_t decoding_temp = 0;
    if (Codec::bound(CHUNK_BYTES, codec.encoding, &bound) != nvcompSuccess ||
        !codec.temp_sizes(device->size / CHUNK_BYTES, &encoding_temp, &decoding_temp))
        return "nvCOMP refused the options";
    const size_t slot_size = (bound + SLOT_ALIGNMENT - 1) / SLOT_ALIGNMENT * SLOT_ALIGNMENT;
    Job<Codec> job{codec, Batch(device, slot_size), std::max(encoding_temp, decoding_temp)};
    bench_reserve(&device->workspace, job.temp_size);
    if (const char *failure = bench_device_time(device, job.encode, &job, &row->encode_seconds))
        return failure;
    row->compressed_size = job.batch.stored_size();
    return bench_device_time_decode(device, job.decode, &job, row);
}

template <typename Codec>
void measure(bench_device *device, const bench_file *file, const char *name, const Codec &codec) {
    bench_row row = {"gpu", file->name, "", 1, device->size, 0, 0, 0};
    (void)snprintf(row.codec, sizeof row.codec, "nvCOMP %d.%d %s", NVCOMP_VER_MAJOR,
                   NVCOMP_VER_MINOR, name);
    bench_conclude(&row, round_trip(device, codec, &row));
}

nvcompType_t integer_type(const bench_file *file) {
    switch (file->width) {
    case 1:
        return file->is_signed ? NVCOMP_TYPE_CHAR : NVCOMP_TYPE_UCHAR;
    case 2:
        return file->is_signed ? NVCOMP_TYPE_SHORT : NVCOMP_TYPE_USHORT;
    case 4:
        return file->is_signed ? NVCOMP_TYPE_INT : NVCOMP_TYPE_UINT;
    default:
        return file->is_signed ? NVCOMP_TYPE_LONGLONG : NVCOMP_TYPE_ULONGLONG;
    }
}

/* ANS's mode for the file's floats, or its mode for bytes where it has none. */
nvcompType_t ans_type(const bench_file *file) {
#if NVCOMP_VER_MAJOR >= 6
    if (file->is_float && file->width == 1)
        return NVCOMP_TYPE_FLOAT8_E4M3;
    if (file->is_float && file->width == 4)
        return NVCOMP_TYPE_FLOAT32;
#endif
    return file->is_float && file->width == 2 ? NVCOMP_TYPE_FLOAT16 : NVCOMP_TYPE_CHAR;
}

ANS ans(nvcompType_t type, [[maybe_unused]] bool fastest) {
    ANS codec;
    codec.encoding.data_type = type;
#if NVCOMP_VER_MAJOR >= 6
    /* Naming these lets it launch its specialised decoder. */
    codec.decoding.data_type = type;
    codec.encoding.states_per_lane = codec.decoding.states_per_lane = 2;
    /* Its fastest options: a histogram of an eighth of the data, and no validation. */
    codec.encoding.histogram_reduction_log2 = fastest ? 3 : 0;
    codec.decoding.skip_validate = fastest;
#endif
    return codec;
}

/* The lean form leaves out run-length coding. */
Cascaded cascaded(const bench_file *file, bool lean) {
    Cascaded codec;
#if NVCOMP_VER_MAJOR >= 6
    codec.encoding.common_opts.data_type = integer_type(file);
    if (lean) {
        codec.encoding.fine_grained_encoding_flags &=
            ~uint64_t{NVCOMP_CASCADED_FINE_GRAINED_ENCODING_RLE};
        if (file->width >= 4)
            codec.encoding.common_opts.mode = NVCOMP_CASCADED_MODE_SYMMETRIC;
    }
    codec.decoding.common_opts = codec.encoding.common_opts;
#else
    codec.encoding.type = integer_type(file);
    if (lean)
        codec.encoding.num_RLEs = 0;
#endif
    return codec;
}

} // namespace

void bench_nvcomp(bench_device *device, const bench_file *file, const char *peers) {
    if (bench_listed(peers, "bitcomp")) {
        Bitcomp codec;
        codec.encoding.data_type = integer_type(file);
        measure(device, file, "Bitcomp", codec);
    }
    if (bench_listed(peers, "ans")) {
        measure(device, file, "ANS", ans(NVCOMP_TYPE_CHAR, false));
        measure(device, file, "ANS typed", ans(ans_type(file), true));
    }
    if (bench_listed(peers, "cascaded")) {
        measure(device, file, "Cascaded", cascaded(file, false));
        measure(device, file, "Cascaded lean", cascaded(file, true));
    }
    if (bench_listed(peers, "lz4")) {
        LZ4 codec;
        codec.encoding.data_type = file->width == 8 ? NVCOMP_TYPE_UINT : integer_type(file);
        measure(device, file, "LZ4", codec);
    }
    if (bench_listed(peers, "zstd"))
        measure(device, file, "zstd", Zstd{});
}
