/* The test vectors, as their manifest lists them. Run from the root of the source tree. */
#ifndef LCZ_TESTS_SUPPORT_VECTORS_H
#define LCZ_TESTS_SUPPORT_VECTORS_H

#include "lcz/lcz.h"
#include "tests/support/file.h"

#include <stdbool.h>

#define TEST_VECTOR_FOLDER "spec/vectors/"
#define TEST_BASE_PATH TEST_VECTOR_FOLDER "base/base.bin"

typedef struct {
    char name[100];
    lcz_status status;
    size_t original_size; /* these two are 0 unless the status is LCZ_OK */
    uint64_t original_hash;
    uint8_t *bytes;
    size_t size;
} test_vector;

static inline lcz_status test_status_of(const char *verdict) {
    static const char *const verdicts[] = {"good", "not-lcz", "corrupt", "truncated",
                                           "unsupported"};
    for (int status = LCZ_OK; status <= LCZ_ERROR_UNSUPPORTED; status++)
        if (strcmp(verdict, verdicts[status]) == 0)
            return (lcz_status)status;
    if (strcmp(verdict, "wrong-base") == 0)
        return LCZ_ERROR_WRONG_BASE;
    test_fail(__FILE__, __LINE__, verdict);
}

static inline void test_each_listed(const char *list, void (*check)(const test_vector *vector)) {
    FILE *manifest = fopen(list, "r");
    char line[1000];
    size_t count = 0;
    CHECK(manifest != NULL && fgets(line, sizeof line, manifest) != NULL);
    for (; fgets(line, sizeof line, manifest) != NULL; count++) {
        test_vector vector;
        char verdict[20], size[20], hash[20], path[sizeof TEST_VECTOR_FOLDER + sizeof vector.name];
        CHECK_EQ(sscanf(line, "%99s %19s %19s %19s", vector.name, verdict, size, hash), 4);
        TEST_CASE(0, "%s", vector.name);
        vector.status = test_status_of(verdict);
        vector.original_size = (size_t)strtoull(size, NULL, 10);
        vector.original_hash = strtoull(hash, NULL, 16);
        (void)snprintf(path, sizeof path, TEST_VECTOR_FOLDER "%s", vector.name);
        vector.bytes = test_read_file(path, &vector.size);
        check(&vector);
        free(vector.bytes);
    }
    CHECK(count > 0 && fclose(manifest) == 0);
    (void)printf("%zu vectors: ", count);
}

static inline void test_each_vector(void (*check)(const test_vector *vector)) {
    test_each_listed(TEST_VECTOR_FOLDER "manifest.tsv", check);
}

/* Those that are decoded with TEST_BASE_PATH. */
static inline void test_each_based_vector(void (*check)(const test_vector *vector)) {
    test_each_listed(TEST_VECTOR_FOLDER "manifest-base.tsv", check);
}

#endif
