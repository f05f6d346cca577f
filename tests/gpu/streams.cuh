/* Streams made and read on the host and on the device, as vectors of bytes. */
#ifndef LCZ_TESTS_GPU_STREAMS_CUH
#define LCZ_TESTS_GPU_STREAMS_CUH

#include "codec/options.h"
#include "lcz/cuda.h"
#include "tests/gpu/device.cuh"
#include "tests/support/data.h"

/* Whether to run only a part of the cases, as the emulator and compute-sanitizer are slow. */
#ifdef LCZ_SIMT
static bool quick = true;
#else
static bool quick = false;
#endif

/* The argument `quick` or `all` overrides that. */
static inline void choose_cases(int argc, char **argv) {
    if (argc < 2)
        return;
    quick = strcmp(argv[1], "quick") == 0;
    CHECK(quick || strcmp(argv[1], "all") == 0);
}

constexpr size_t KIB = 1024, MIB = KIB * KIB;

class Context {
  public:
    explicit Context(int level, size_t chunk_size = 0) {
        CHECK_EQ(lcz_context_create(&context_), LCZ_OK);
        set(LCZ_PARAM_LEVEL, level);
        set(LCZ_PARAM_CHUNK_SIZE, (int64_t)chunk_size);
        set(LCZ_PARAM_GPU_DECODABLE, 1);
        set(LCZ_PARAM_THREADS, 1);
    }
    Context(const Context &) = delete;
    Context &operator=(const Context &) = delete;
    ~Context() {
        lcz_context_destroy(context_);
    }

    void set(lcz_param param, int64_t value) const {
        CHECK_EQ(lcz_set(context_, param, value), LCZ_OK);
    }
    operator lcz_context *() const {
        return context_;
    }

  private:
    lcz_context *context_ = nullptr;
};

static inline Bytes sample(const char *kind, uint64_t seed, size_t size) {
    Bytes bytes(size);
    test_fill(kind, seed, bytes.data(), size);
    return bytes;
}

static inline Bytes operator+(Bytes left, const Bytes &right) {
    left.insert(left.end(), right.begin(), right.end());
    return left;
}

/* Numbers, noise and zeros in turn, so that records of every pipeline and size are neighbours. */
static inline Bytes patchwork(size_t size, size_t patch) {
    static const char *const kinds[] = {"smooth/2", "random/1", "zeros/1", "grid-float/4",
                                        "runs/8"};
    Bytes bytes(size);
    for (size_t at = 0; at < size; at += patch)
        test_fill(kinds[at / patch % 5], at, &bytes[at], size - at < patch ? size - at : patch);
    return bytes;
}

static inline void check_same(const Bytes &left, const Bytes &right) {
    CHECK_EQ(left.size(), right.size());
    CHECK_BYTES(left.data(), right.data(), left.size());
}

/* A writer's sink. */
static inline int append(void *user, const void *data, size_t size) {
    Bytes *bytes = (Bytes *)user;
    bytes->insert(bytes->end(), (const uint8_t *)data, (const uint8_t *)data + size);
    return 0;
}

struct Outcome {
    lcz_cuda_result result;
    Bytes bytes; /* empty after a failure */
};

static inline Outcome outcome_of(const lcz_cuda_result &result, Bytes bytes) {
    bytes.resize(result.status == LCZ_OK ? result.size : 0);
    return {result, bytes};
}

static inline Bytes succeeded(const Outcome &outcome) {
    CHECK_EQ(outcome.result.status, LCZ_OK);
    return outcome.bytes;
}

static inline Bytes host_compress(lcz_context *context, const Bytes &raw) {
    Bytes stream(lcz_compress_bound(context, raw.size()));
    size_t size = 0;
    CHECK_EQ(lcz_compress(context, raw.data(), raw.size(), stream.data(), stream.size(), &size),
             LCZ_OK);
    stream.resize(size);
    return stream;
}

static inline Outcome host_decompress(lcz_context *context, const Bytes &stream, size_t capacity) {
    Bytes raw(capacity);
    size_t size = 0;
    lcz_status status =
        lcz_decompress(context, stream.data(), stream.size(), raw.data(), capacity, &size);
    return outcome_of({size, 0, status, 0}, raw);
}

class Workspace {
  public:
    using Query = lcz_status(const lcz_context *, size_t, size_t, size_t *);

    /* initcheck sees only loads of memory that nothing has written. */
    explicit Workspace(size_t size, size_t offset = 0)
        : memory_(size, offset, 0, getenv("LCZ_TESTS_UNWRITTEN") == nullptr) {
    }
    Workspace(Query *query, const lcz_context *context, size_t count, size_t max_size,
              size_t offset = 0)
        : Workspace(size_for(query, context, count, max_size), offset) {
    }

    static size_t size_for(Query *query, const lcz_context *context, size_t count,
                           size_t max_size) {
        size_t size = 0;
        CHECK_EQ(query(context, count, max_size, &size), LCZ_OK);
        return size;
    }
    operator lcz_cuda_workspace() const {
        return {memory_.data(), memory_.size()};
    }

  private:
    DeviceArray<uint8_t> memory_;
};

/* How far the input, and the output and workspace, start from an aligned address. */
struct Offsets {
    size_t src, dst;
};

constexpr size_t GUARD_BYTES = 64;

static inline Outcome device_compress(const lcz_context *context, const Bytes &raw, size_t capacity,
                                      Offsets offsets = {}) {
    DeviceArray<uint8_t> src(raw, offsets.src), dst(capacity, offsets.dst, GUARD_BYTES);
    DeviceArray<lcz_cuda_result> result(1);
    Workspace workspace(lcz_cuda_compress_workspace_size, context, 1, raw.size(), offsets.dst);
    CHECK_EQ(lcz_cuda_compress(context, src.data(), raw.size(), dst.data(), capacity, result.data(),
                               workspace, nullptr),
             LCZ_OK);
    return outcome_of(result.read()[0], dst.read());
}

static inline Outcome device_decompress_in(lcz_cuda_workspace workspace, const Bytes &stream,
                                           size_t capacity, Offsets offsets,
                                           const Bytes *old = nullptr) {
    DeviceArray<uint8_t> base(old != nullptr ? *old : Bytes(), offsets.src / 2);
    DeviceArray<uint8_t> src(stream, offsets.src), dst(capacity, offsets.dst, GUARD_BYTES);
    DeviceArray<lcz_cuda_result> result(1);
    CHECK_EQ(old != nullptr ? lcz_cuda_decompress_with_base({base.data(), base.size()}, src.data(),
                                                            stream.size(), dst.data(), capacity,
                                                            result.data(), workspace, nullptr)
                            : lcz_cuda_decompress(src.data(), stream.size(), dst.data(), capacity,
                                                  result.data(), workspace, nullptr),
             LCZ_OK);
    return outcome_of(result.read()[0], dst.read());
}

static inline Outcome device_decompress(const Bytes &stream, size_t capacity, Offsets offsets = {},
                                        const lcz_context *expected = nullptr) {
    Workspace workspace(lcz_cuda_decompress_workspace_size, expected, 1, capacity, offsets.dst);
    return device_decompress_in(workspace, stream, capacity, offsets);
}

/* Gives `call`, one of the batch functions, the inputs and `capacity` bytes for each output. The
 * buffers share two allocations at shifting alignments, and the bytes between outputs are guards.
 */
template <typename Call>
static std::vector<Outcome> run_batch(const std::vector<Bytes> &inputs, size_t capacity,
                                      lcz_cuda_workspace workspace, Call call) {
    Bytes joined;
    for (const Bytes &input : inputs)
        joined.insert(joined.end(), input.begin(), input.end());
    size_t count = inputs.size(), pitch = capacity + GUARD_BYTES + 1;
    DeviceArray<uint8_t> src(joined), dst(Bytes(count * pitch, 0x5A));
    std::vector<lcz_cuda_buffer> buffers;
    for (size_t i = 0, at = 0; i < count; at += inputs[i++].size())
        buffers.push_back({src.data() + at, inputs[i].size(), dst.data() + i * pitch, capacity});
    DeviceArray<lcz_cuda_buffer> table(buffers);
    DeviceArray<lcz_cuda_result> results(count);
    CHECK_EQ(call(table.data(), count, results.data(), workspace, nullptr), LCZ_OK);

    Bytes written = dst.read();
    std::vector<Outcome> outcomes;
    for (const lcz_cuda_result &result : results.read()) {
        const uint8_t *start = &written[outcomes.size() * pitch];
        check_same({start + capacity, start + pitch}, Bytes(pitch - capacity, 0x5A));
        outcomes.push_back(outcome_of(result, {start, start + capacity}));
    }
    return outcomes;
}

/* The device writes the CPU's bytes within the bound, and restores them into an exact fit.
 * Returns the stream. */
static inline Bytes check_engines_agree(lcz_context *context, const Bytes &raw,
                                        Offsets offsets = {}) {
    Bytes stream = host_compress(context, raw);
    size_t bound = lcz_compress_bound(context, raw.size());
    check_same(succeeded(device_compress(context, raw, bound, offsets)), stream);
    check_same(succeeded(device_decompress(stream, raw.size(), offsets, context)), raw);
    return stream;
}

#endif
