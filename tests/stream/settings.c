/* Parameters, misuse, and the thread count that a cgroup allows. */
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "os/linux/cgroups.h"
#include "stream/cpu_count.h"
#include "tests/stream/harness.h"

static int64_t get(const lcz_context *context, lcz_param param) {
    int64_t value = -1;
    CHECK_OK(lcz_get(context, param, &value));
    return value;
}

static void a_bad_value_is_named_and_changes_nothing(void) {
    static const int64_t bad[][2] = {
        {LCZ_PARAM_LEVEL, 0},         {LCZ_PARAM_LEVEL, 10},           {LCZ_PARAM_CHUNK_SIZE, 2048},
        {LCZ_PARAM_CHUNK_SIZE, 5000}, {LCZ_PARAM_CHUNK_SIZE, 4 * MIB}, {LCZ_PARAM_TYPE_WIDTH, 3},
        {LCZ_PARAM_THREADS, -1},      {LCZ_PARAM_DEVICE, 3},           {LCZ_PARAM_ROW, 1LL << 32}};
    lcz_context *context = new_context(1);
    for (size_t i = 0; i < COUNT(bad); i++) {
        lcz_param param = (lcz_param)bad[i][0];
        int64_t before = get(context, param);
        CHECK_EQ(lcz_set(context, param, bad[i][1]), LCZ_ERROR_ARGUMENT);
        CHECK_SAYS(context, "must be");
        CHECK_EQ(get(context, param), before);
    }
    CHECK_EQ(lcz_set(context, (lcz_param)31, 0), LCZ_ERROR_ARGUMENT);
    CHECK_OK(lcz_set(context, LCZ_PARAM_LEVEL, 9));
    CHECK(lcz_message(context)[0] == 0 && get(context, LCZ_PARAM_LEVEL) == 9);
    CHECK_EQ(lcz_compress_bound(context, SIZE_MAX - 100), 0);
    lcz_context_destroy(context);
}

static void types_and_devices_parse(void) {
    static const char *const bad[] = {"",     "f33",    "f32x", "autobe",
                                      "gpu:", "gpu:-1", "gpu0", "gpu:99999999999999999999"};
    lcz_context *context = new_context(1);
    CHECK_OK(lcz_set_type(context, "f64be"));
    CHECK(get(context, LCZ_PARAM_TYPE_WIDTH) == 8 && get(context, LCZ_PARAM_BIG_ENDIAN) == 1);
    CHECK_OK(lcz_set_type(context, "bf16"));
    CHECK(get(context, LCZ_PARAM_TYPE_WIDTH) == 2 && get(context, LCZ_PARAM_BIG_ENDIAN) == 0);
    CHECK_OK(lcz_set_device(context, "gpu:3"));
    CHECK(get(context, LCZ_PARAM_DEVICE) == LCZ_DEVICE_GPU);
    CHECK_EQ(get(context, LCZ_PARAM_GPU_INDEX), 3);
    for (size_t i = 0; i < COUNT(bad); i++) {
        CHECK_EQ(lcz_set_type(context, bad[i]), LCZ_ERROR_ARGUMENT);
        CHECK_EQ(lcz_set_device(context, bad[i]), LCZ_ERROR_ARGUMENT);
    }
    lcz_context_destroy(context);
}

static void misuse_is_refused_and_spoils_nothing(void) {
    lcz_context *context = new_context(1);
    bytes original = sample(1, 100), packed = {0};
    lcz_writer *writer = NULL, *second = NULL;
    size_t size = 0;
    CHECK_EQ(lcz_compress(NULL, NULL, 1, original.data, 100, &size), LCZ_ERROR_ARGUMENT);
    CHECK_EQ(lcz_decompress_fd(context, -1, -1), LCZ_ERROR_ARGUMENT);
    CHECK_OK(lcz_writer_open(context, append_sink, &packed, &writer));
    CHECK_EQ(lcz_writer_open(context, append_sink, &packed, &second), LCZ_ERROR_ARGUMENT);
    CHECK_EQ(lcz_set(context, LCZ_PARAM_LEVEL, 2), LCZ_ERROR_ARGUMENT);
    CHECK_SAYS(context, "in use");
    CHECK_EQ(lcz_writer_write(writer, NULL, 1), LCZ_ERROR_ARGUMENT);
    CHECK_OK(lcz_writer_write(writer, original.data, original.size));
    CHECK_OK(lcz_writer_finish(writer));
    CHECK_EQ(lcz_writer_write(writer, original.data, 1), LCZ_ERROR_ARGUMENT);
    lcz_writer_close(writer);
    check_restores(context, packed, original);
    lcz_context_destroy(context);
    free(packed.data);
    free(original.data);
}

static int full_sink(void *user, const void *data, size_t size) {
    (void)data, (void)size;
    ++*(int *)user;
    return ENOSPC;
}

static void a_writer_that_has_failed_stays_failed(void) {
    lcz_writer *writer = NULL;
    int calls = 0;
    CHECK_OK(lcz_writer_open(NULL, full_sink, &calls, &writer));
    CHECK_EQ(lcz_writer_flush(writer), LCZ_ERROR_WRITE);
    CHECK_EQ(lcz_writer_write(writer, "x", 1), LCZ_ERROR_WRITE);
    CHECK_EQ(lcz_writer_finish(writer), LCZ_ERROR_WRITE);
    lcz_writer_close(writer);
    CHECK_EQ(calls, 1);
}

static void put(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    CHECK(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static unsigned limit_for(const char *membership) {
    put("membership", membership);
    return lcz_threads_allowed(lcz_os_cgroup_allowance("membership", "."));
}

static void the_tightest_cgroup_quota_counts(void) {
    static const char *const folders[] = {"a", "a/b", "cpu", "memory", "small"};
    static const char *const files[][2] = {{"a/b/cpu.max", "max 100000\n"},
                                           {"a/cpu.max", "250000 100000\n"},
                                           {"cpu/cpu.cfs_quota_us", "50000\n"},
                                           {"cpu/cpu.cfs_period_us", "10000\n"},
                                           {"a/memory.max", "max\n"},
                                           {"small/memory.max", "268435456\n"},
                                           {"memory/memory.limit_in_bytes", "1000\n"}};
    char root[] = "cgroup-XXXXXX";
    CHECK(mkdtemp(root) && chdir(root) == 0);
    for (size_t i = 0; i < COUNT(folders); i++)
        CHECK_EQ(mkdir(folders[i], 0700), 0);
    for (size_t i = 0; i < COUNT(files); i++)
        put(files[i][0], files[i][1]);
    CHECK_EQ(limit_for("0::/a/b\n"), 3);
    CHECK_EQ(limit_for("0::/small\n"), 4);
    CHECK_EQ(limit_for("4:cpu:/\n3:memory:/job\n"), 1);
    CHECK_EQ(limit_for("0::/\n"), LCZ_MAX_THREADS);
    CHECK_EQ(limit_for("5:cpuset:/\n4:cpuacct,cpu:/docker/1\n"), 5);
    CHECK_EQ(limit_for("5:cpuset:/\nnonsense\n"), LCZ_MAX_THREADS);
    for (size_t i = 0; i < COUNT(files); i++)
        CHECK_EQ(remove(files[i][0]), 0);
    for (size_t i = COUNT(folders); i-- > 0;)
        CHECK_EQ(remove(folders[i]), 0);
    CHECK(remove("membership") == 0 && chdir("..") == 0 && remove(root) == 0);
}

int main(void) {
    RUN_TEST(a_bad_value_is_named_and_changes_nothing);
    RUN_TEST(types_and_devices_parse);
    RUN_TEST(misuse_is_refused_and_spoils_nothing);
    RUN_TEST(a_writer_that_has_failed_stays_failed);
    RUN_TEST(the_tightest_cgroup_quota_counts);
    return 0;
}
