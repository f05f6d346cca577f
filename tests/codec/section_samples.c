#include "tests/codec/section_samples.h"

#include "tests/support/data.h"

static void put(uint8_t *bytes, uint32_t index, uint32_t width, int64_t value) {
    memcpy(bytes + (size_t)index * width, &value, width);
}

static int64_t noise(test_random *random, double deviation) {
    return (int64_t)(deviation * test_random_normal(random) + 1000.5) - 1000;
}

/* A ringing tone, and an echo of it in a second channel. Each has noise of deviation 2. */
static void fill_signal(uint8_t *bytes, uint32_t size, uint32_t width) {
    test_random random = {1};
    int64_t x = 0, before = 0;
    for (uint32_t i = 0; i < size / width / 2; i++) {
        const int64_t next = (int64_t)(0.7 * (double)x - 0.98 * (double)before) + noise(&random, 2);
        put(bytes, 2 * i, width, 500 + next);
        put(bytes, 2 * i + 1, width, x - 2 * next + noise(&random, 2));
        before = x, x = next;
    }
}

static void fill_signal_after_text(uint8_t *bytes, uint32_t size, uint32_t width) {
    fill_signal(bytes, size, width);
    test_fill("text/1", 1, bytes, 6000);
}

static int64_t scene(uint32_t x, uint32_t y) {
    return (int64_t)(test_random_at(2, x) % 24 + test_random_at(3, y) % 24 +
                     test_random_at(x / 9, y / 7) % 40);
}

/* Three colours that share their detail. The left half is calm. */
static void fill_photo(uint8_t *bytes, uint32_t size, uint32_t width) {
    test_random random = {1};
    for (uint32_t i = 0; i < size / width; i++) {
        const uint32_t x = i / 3 % 150, y = i / 450;
        put(bytes, i, width, 60 + 30 * (i % 3) + scene(x, y) + noise(&random, x < 75 ? 0.3 : 2));
    }
}

/* Slices of 40 rows by 50. Each element follows those to its left, above it and behind it. */
static void fill_volume(uint8_t *bytes, uint32_t size, uint32_t width) {
    test_random random = {1};
    int64_t last[2000] = {0};
    for (uint32_t i = 0; i < size / width; i++) {
        const int64_t left = last[(i + 1999) % 2000], above = last[(i + 1950) % 2000];
        const int64_t slope = above - last[(i + 1949) % 2000];
        last[i % 2000] =
            (9 * left + 4 * slope + above + 6 * last[i % 2000]) * 31 / 512 + noise(&random, 8);
        put(bytes, i, width, 1000 + 4 * scene(i % 50, i / 50 % 40) + last[i % 2000]);
    }
}

static void fill_volume_with_holes(uint8_t *bytes, uint32_t size, uint32_t width) {
    fill_volume(bytes, size, width);
    for (uint32_t i = 0; i < size / width; i++) {
        if (test_random_at(4, i / 8 % 250) % 4 == 0)
            put(bytes, i, width, -999999);
    }
}

/* Fourth differences that are a ringing tone. */
static void fill_very_smooth(uint8_t *bytes, uint32_t size, uint32_t width) {
    test_random random = {1};
    int64_t x = 0, before = 0;
    uint64_t sums[4] = {0};
    for (uint32_t i = 0; i < size / width; i++) {
        const int64_t next =
            (int64_t)(1.9 * (double)x - 0.9995 * (double)before) + noise(&random, 2);
        before = x, x = next;
        for (uint32_t j = 0; j < 4; j++)
            sums[j] += j ? sums[j - 1] : (uint64_t)x + 1000;
        put(bytes, i, width, (int64_t)sums[3]);
    }
}

/* 15 bytes: a counter of 8, a walk of 4 that is big-endian, a walk of 2, and a flag. */
static void fill_table(uint8_t *bytes, uint32_t size, uint32_t width) {
    test_random random = {1};
    int64_t walks[2] = {1 << 20, 0};
    for (uint8_t *at = bytes; at + width <= bytes + size; at += width) {
        put(at, 0, 8, 1000003 * (at - bytes));
        put(at + 8, 0, 4, __builtin_bswap32((uint32_t)(walks[0] += noise(&random, 300))));
        put(at + 12, 0, 2, walks[1] += noise(&random, 60));
        at[14] = test_random_below(&random, 8) == 0;
    }
}

/* Records of a random vector, three corners from a strip of points, and two bytes. */
static void fill_triangles(uint8_t *bytes, uint32_t size, uint32_t width) {
    test_random random = {1};
    for (uint32_t i = 0; i < size / width; i++) {
        float record[12];
        for (uint32_t j = 0; j < 12; j++) {
            const uint32_t point = i / 2 + j / 3 + (uint32_t)test_random_at(i, j / 3) % 3;
            const uint64_t bits = j < 3 ? test_random_next(&random) : test_random_at(j % 3, point);
            record[j] = 1 + (float)(bits >> 41) / (1 << 23);
        }
        memcpy(bytes + (size_t)i * width, record, sizeof record);
    }
}

/* The columns of a sparse matrix, whose rows have one of 8 long patterns. */
static void fill_stencils(uint8_t *bytes, uint32_t size, uint32_t width) {
    for (uint32_t i = 0, column = 0; i < size / width; i++) {
        column += 1 + (uint32_t)test_random_at(test_random_at(5, i / 41) % 8, i % 41) % 300;
        put(bytes, i, width, column);
    }
}

/* Rows that repeat the one before, and now and then lose or gain a few elements. */
static void fill_drifting_rows(uint8_t *bytes, uint32_t size, uint32_t width) {
    test_random random = {1};
    for (uint32_t i = 0, lag = 300; i < size / width; i++) {
        const bool fresh = i < 600 || test_random_below(&random, 20) == 0;
        lag = fresh ? 296 + (uint32_t)test_random_below(&random, 8) : lag;
        if (fresh)
            put(bytes, i, width, (int64_t)test_random_next(&random));
        else
            memcpy(bytes + (size_t)i * width, bytes + (size_t)(i - lag) * width, width);
    }
}

/* Walks whose step changes with each 128 KiB. */
static void fill_changing_steps(uint8_t *bytes, uint32_t size, uint32_t width) {
    test_random random = {1};
    int64_t x = 0;
    for (uint32_t i = 0; i < size / width; i++)
        put(bytes, i, width, (x += noise(&random, 3000)) * (1001 + i / (128 * 1024 / width) * 2));
}

enum { KIB = 1024 };

const section_sample section_samples[] = {
    {"signal/2", fill_signal, 2, 48 * KIB, 7, 22, "swept as a signal in 2 channels"},
    {"signal/3", fill_signal, 3, 64 * KIB - 1, 8, 16, "24-bit/swept as a signal in 2 channels"},
    {"signal/4", fill_signal, 4, 64 * KIB, 9, 12, "swept as a signal in 2 channels"},
    {"signal/8", fill_signal, 8, 64 * KIB, 7, 7, "swept as a signal in 2 channels"},
    {"long signal", fill_signal, 2, 256 * KIB, 7, 21, "swept as a signal in 2 channels"},
    {"preamble", fill_signal_after_text, 2, 64 * KIB, 7, 27, "6144 bytes of/swept as a signal"},
    {"photo", fill_photo, 1, 40 * KIB, 8, 36, "with rows of 450 in 3 channels"},
    {"volume", fill_volume, 2, 48 * KIB, 9, 38, "swept as a volume with rows of 50"},
    {"holes", fill_volume_with_holes, 4, 80 * KIB, 7, 17, "fill value/swept as"},
    {"very smooth", fill_very_smooth, 8, 64 * KIB, 7, 7, "differences at 1 then 1/swept as"},
    {"table", fill_table, 15, 60 * KIB + 7, 6, 19, "records of 15 bytes/64-bit"},
    {"triangles", fill_triangles, 50, 100 * KIB, 6, 33,
     "32-bit in 9 columns: matches, by their edges"},
    {"stencils", fill_stencils, 4, 64 * KIB, 7, 3, "steps at 1, matches"},
    {"drifting rows", fill_drifting_rows, 4, 100 * KIB, 6, 13, "matches"},
    {"changing steps", fill_changing_steps, 8, 256 * KIB, 7, 22, "steps of 1001/steps of 1003"},
    {NULL, NULL, 0, 0, 0, 0, NULL},
};
