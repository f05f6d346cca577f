/* The edges of the device calls: odd pointers and sizes, the bound, special floats, and a payload
 * that is damaged behind its checks. Inputs end with their allocations, so that compute-sanitizer
 * or AddressSanitizer sees any access past them. */
#ifdef __CUDACC__
/* nvcc compiles format/ for the device too, where it needs the device's hash. */
#include "codec/cuda/primitives/xxh3.cuh"
#endif

#include "format/bytes.h"
#include "tests/gpu/streams.cuh"

#include <cmath>
#include <limits>

static void pointers_and_sizes_of_any_alignment() {
    for (size_t offset = 1; offset < 16; offset++)
        for (int level : {1, 5, 6}) {
            /* At full length the chunks are the level's own, which take other ways in a kernel. */
            const size_t chunk = quick ? 4 * KIB : lcz_level_options((unsigned)level).chunk_size;
            Context context(level, chunk);
            for (size_t size : {(size_t)1, (size_t)33, chunk - 1, chunk, chunk + 1}) {
                if (quick && (offset + size + (size_t)level) % 3 != 0)
                    continue;
                TEST_CASE(offset, "level %d, %zu bytes at offset %zu", level, size, offset);
                const char *kind = offset % 3 == 0 ? "random/1" : "grid-float/4";
                check_engines_agree(context, sample(kind, offset, size), {offset, offset * 5 % 16});
            }
        }
    const Bytes raw = patchwork(20 * KIB + 33, 4 * KIB);
    for (Offsets offsets : {Offsets{0, 3}, Offsets{9, 0}, Offsets{7, 14}})
        for (int level : {1, 5, 6})
            check_engines_agree(Context(level, 4 * KIB), raw, offsets);
}

/* check_engines_agree gives the device exactly the bound, with guard bytes after it. */
static void the_bound_holds_for_the_worst_data() {
    for (int level = 1; level <= 9; level += quick ? 4 : 1)
        for (size_t width : {1U, 2U, 4U, 8U}) {
            const size_t size = (quick ? 9 * KIB : 600 * KIB) + width * 5;
            Bytes alternating(size);
            for (size_t at = width; at < size; at += 2 * width)
                alternating[at] = 1;
            TEST_CASE(width, "level %d, %zu bytes", level, size);
            Context context(level, width % 4 == 0 ? 0 : 4 * KIB);
            for (const Bytes &raw : {alternating, Bytes(size, 1), sample("random/1", width, size)})
                check_engines_agree(context, raw);
        }
}

template <typename Real, typename Bits> static Bytes tenths_with_strangers(size_t count) {
    using limits = std::numeric_limits<Real>;
    const Real strangers[] = {limits::max(),       limits::lowest(),     limits::infinity(),
                              limits::quiet_NaN(), limits::denorm_min(), -limits::denorm_min(),
                              limits::min() / 3,   (Real)-0.0,           (Real)1e30,
                              -limits::infinity()};
    test_random random = {count};
    Bytes bytes(count * sizeof(Real));
    for (size_t i = 0; i < count; i++) {
        const bool strange = test_random_below(&random, 40) == 0;
        const Real value =
            strange ? strangers[test_random_below(&random, sizeof strangers / sizeof *strangers)]
                    : (Real)(std::round(500 * std::sin((double)i / 90)) * 0.1);
        Bits bits = 0;
        memcpy(&bits, &value, sizeof bits);
        /* Infinities become NaNs that signal, and NaNs get payloads. */
        if (!std::isfinite(value) && i % 2 == 0)
            bits |= (Bits)(1 + test_random_below(&random, 1 << 20));
        memcpy(&bytes[i * sizeof bits], &bits, sizeof bits);
    }
    return bytes;
}

static void special_floats_among_tenths_are_exact() {
    for (int level = 1; level <= 9; level += quick ? 4 : 1) {
        const size_t count = (quick ? 3000 : 100000) + (size_t)level;
        TEST_CASE(count, "level %d", level);
        check_engines_agree(Context(level), tenths_with_strangers<float, uint32_t>(count));
        check_engines_agree(Context(level), tenths_with_strangers<double, uint64_t>(count));
    }
}

static void a_resealed_payload_is_refused_and_the_next_call_works() {
    constexpr size_t HEADER = 16, PAYLOAD = HEADER + LCZ_CHUNK_HEADER_BYTES;
    for (int level : {1, 5, 9}) {
        /* A second chunk rules out the short form. */
        Context context(level, quick ? 8 * KIB : 0);
        const Bytes raw = sample("masked-float/4", 1, quick ? 8 * KIB + 4 : 64 * KIB);
        const Bytes sound = host_compress(context, raw);
        const uint32_t stored = lcz_get_le32(&sound[HEADER + 12]);
        size_t refused = 0;
        for (uint32_t at = 0; at < stored; at += at < 128 && !quick ? 4 : (stored / 40 + 1) * 4) {
            TEST_CASE(at, "level %d, word at %u", level, at);
            Bytes stream = sound;
            const uint32_t change = 0x01010101;
            uint8_t *word = &stream[PAYLOAD + at], *check = &stream[HEADER + 32];
            lcz_put_le32(word, lcz_get_le32(word) + change);
            lcz_put_le32(check, lcz_get_le32(check) + lcz_payload_term(at / 4, change));
            lcz_seal(&stream[HEADER], LCZ_CHUNK_HEADER_BYTES);
            const int status = device_decompress(stream, raw.size()).result.status;
            CHECK_EQ(status, host_decompress(context, stream, raw.size()).result.status);
            refused += status != LCZ_OK;
            check_same(succeeded(device_decompress(sound, raw.size())), raw);
        }
        CHECK_LE(5, refused);
    }
}

int main(int argc, char **argv) {
    skip_without_gpu();
    choose_cases(argc, argv);
    RUN_TEST(pointers_and_sizes_of_any_alignment);
    RUN_TEST(the_bound_holds_for_the_worst_data);
    RUN_TEST(special_floats_among_tenths_are_exact);
    RUN_TEST(a_resealed_payload_is_refused_and_the_next_call_works);
    return 0;
}
