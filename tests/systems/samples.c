/* samples BYTES SEED: writes a file of each kind of generated data into the current folder. */
#include "tests/support/data.h"

int main(int count, char **arguments) {
    CHECK_EQ(count, 3);
    const size_t size = strtoul(arguments[1], NULL, 10);
    const uint64_t seed = strtoul(arguments[2], NULL, 10);
    uint8_t *bytes = malloc(size);
    CHECK(bytes);
    for (size_t i = 0; i < test_data_count(); i++) {
        test_data data = test_data_at(i);
        test_data_fill(&data, seed + i, bytes, size);
        *strchr(data.name, '/') = '-';
        FILE *file = fopen(data.name, "wb");
        CHECK(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
    }
    free(bytes);
    return 0;
}
