/* Runs a fuzz target without libFuzzer, as on a GPU or under another compiler:
 *
 *     PROGRAM [-mutants=N] FILE...
 *
 * runs each file, and N copies of it with a few bytes changed from fixed seeds. */
#include "tests/fuzz/target.h"
#include "tests/support/file.h"
#include "tests/support/mutate.h"

static void run_mutant(const uint8_t *bytes, size_t size, uint64_t seed) {
    test_random random = {seed << 32 | size};
    uint8_t *mutant = memcpy(test_alloc(size), bytes, size);
    for (uint64_t left = seed > 0 && size > 0 ? 1 + seed % 3 : 0; left > 0; left--)
        test_mutate(&random, mutant, size);
    LLVMFuzzerTestOneInput(mutant, size);
    free(mutant);
}

int main(int count, char **arguments) {
    static const char option[] = "-mutants=";
    const bool has_option = count > 1 && strncmp(arguments[1], option, sizeof option - 1) == 0;
    const uint64_t mutants = has_option ? strtoull(arguments[1] + sizeof option - 1, NULL, 10) : 0;
    uint64_t runs = 0;
    for (int i = has_option ? 2 : 1; i < count; i++) {
        size_t size = 0;
        TEST_CASE(0, "reading %s", arguments[i]);
        uint8_t *bytes = test_read_file(arguments[i], &size);
        for (uint64_t seed = 0; seed <= mutants; seed++, runs++) {
            TEST_CASE(seed, "%s", arguments[i]);
            run_mutant(bytes, size, seed);
        }
        free(bytes);
    }
    CHECK(runs > 0);
    (void)printf("%" PRIu64 " inputs passed\n", runs);
    return 0;
}
