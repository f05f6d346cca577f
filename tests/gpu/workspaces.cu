/* Levels 1 to 5 ask for little workspace, and a stream of any level still decodes in it. */
#include "tests/gpu/streams.cuh"

static size_t to_compress(int level, size_t size) {
    return Workspace::size_for(lcz_cuda_compress_workspace_size, Context(level), 1, size);
}

static size_t to_restore(int level, size_t size) {
    return Workspace::size_for(lcz_cuda_decompress_workspace_size, Context(level), 1, size);
}

static void check_bounds() {
    for (int level = 1; level <= 5; level++)
        for (size_t power = 1; power <= 64 * KIB * MIB; power *= 2)
            for (size_t size : {power - 1, power, power + power / 2}) {
                TEST_CASE(0, "level %d, %zu bytes", level, size);
                CHECK_LE(to_compress(level, size), 16 * MIB + size / 100);
                CHECK_LE(to_restore(level, size), 24 * MIB + size * 15 / 1000);
            }
}

static void workspaces_keep_their_bounds() {
    check_bounds();
#ifdef LCZ_SIMT
    /* An emulated multiprocessor runs one block. These are as many as GPUs of today run. */
    const unsigned usual = simt::settings().multiprocessors;
    for (unsigned blocks : {2 * 128U, 4 * 132U, 4 * 160U}) {
        simt::settings().multiprocessors = blocks;
        check_bounds();
    }
    simt::settings().multiprocessors = usual;
#endif
}

static void sections_of_the_largest_chunks_decode_in_the_workspace_of_pages() {
    const Bytes raw = sample("grid/4", 1, LCZ_CHUNK_MAX_BYTES + 5000);
    for (size_t chunk_size : {(size_t)0, (size_t)LCZ_CHUNK_MAX_BYTES}) {
        TEST_CASE(1, "chunk size %zu", chunk_size);
        const Bytes stream = host_compress(Context(9, chunk_size), raw);
        CHECK_LE(stream.size(), raw.size() / 2);
        const Workspace workspace(to_restore(chunk_size != 0 ? 1 : 5, raw.size()));
        check_same(succeeded(device_decompress_in(workspace, stream, raw.size(), {})), raw);
    }
}

static void merged_zeros_take_no_memory_from_their_neighbours() {
    const Context context(5);
    context.set(LCZ_PARAM_GPU_DECODABLE, 0);
    const Bytes raw = Bytes(2 * MIB) + sample("random/1", 1, 40 * KIB);
    const Bytes stream = host_compress(context, raw);
    CHECK_LE(stream.size(), 41 * KIB);
    const Workspace workspace(100 * KIB);
    check_same(succeeded(device_decompress_in(workspace, stream, raw.size(), {3, 0})), raw);
}

static void the_head_of_a_stream_tells_its_workspace() {
    auto asked_by = [](const Bytes &head) {
        size_t size = 0;
        CHECK_EQ(
            lcz_cuda_decompress_workspace_size_for(head.data(), head.size(), 1, 64 * MIB, &size),
            LCZ_OK);
        return size;
    };
    CHECK(to_restore(5, 64 * MIB) < to_restore(9, 64 * MIB));
    for (int level : {1, 5, 9})
        for (const char *kind : {"grid/4", "random/1"})
            for (bool marked : {false, true}) {
                TEST_CASE(1, "level %d, %s, marked %d", level, kind, marked);
                const Context context(level);
                context.set(LCZ_PARAM_GPU_DECODABLE, marked);
                Bytes head = host_compress(context, sample(kind, 1, MIB));
                head.resize(LCZ_CUDA_HEAD_SIZE);
                CHECK_EQ(asked_by(head), to_restore(level, 64 * MIB));
                head.pop_back();
                CHECK_EQ(asked_by(head), to_restore(5, 64 * MIB));
            }
}

int main(int argc, char **argv) {
    skip_without_gpu();
    choose_cases(argc, argv);
    RUN_TEST(workspaces_keep_their_bounds);
    RUN_TEST(sections_of_the_largest_chunks_decode_in_the_workspace_of_pages);
    RUN_TEST(merged_zeros_take_no_memory_from_their_neighbours);
    RUN_TEST(the_head_of_a_stream_tells_its_workspace);
    return 0;
}
