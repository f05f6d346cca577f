/* Compresses an array in memory and restores it. */
#include <lcz/lcz.h>
#include <stdlib.h>
#include <string.h>

enum { COUNT = 1 << 20 };

static int32_t samples[COUNT], restored[COUNT];

int main(void) {
    for (int32_t i = 0; i < COUNT; i++)
        samples[i] = 1000 * i + i % 7;

    /* NULL stands for a context with the default parameters. */
    size_t capacity = lcz_compress_bound(NULL, sizeof samples), packed_size = 0, size = 0;
    void *packed = malloc(capacity);
    lcz_status status = LCZ_ERROR_MEMORY;
    if (packed)
        status = lcz_compress(NULL, samples, sizeof samples, packed, capacity, &packed_size);
    if (!status)
        status = lcz_decompress(NULL, packed, packed_size, restored, sizeof restored, &size);
    free(packed);
    if (status) {
        fprintf(stderr, "buffers: %s\n", lcz_strerror(status));
        return 1;
    }
    printf("%zu bytes became %zu\n", size, packed_size);
    return memcmp(samples, restored, sizeof samples) != 0;
}
