// Uses the public headers from C++, with no CUDA header in sight.
#include <lcz/cuda.h>
#include <lcz/lcz.h>

#include <cstdio>
#include <numeric>
#include <vector>

int main() {
    std::vector<int> original(100000);
    std::iota(original.begin(), original.end(), 0);
    const size_t size = original.size() * sizeof(int);

    std::vector<char> packed(lcz_compress_bound(nullptr, size));
    std::vector<int> restored(original.size());
    size_t packed_size = 0;
    size_t restored_size = 0;
    lcz_status status =
        lcz_compress(nullptr, original.data(), size, packed.data(), packed.size(), &packed_size);
    if (status == LCZ_OK)
        status = lcz_decompress(nullptr, packed.data(), packed_size, restored.data(), size,
                                &restored_size);
    std::printf("%s: %zu bytes to %zu\n", lcz_strerror(status), size, packed_size);
    return status == LCZ_OK && restored_size == size && restored == original ? 0 : 1;
}
