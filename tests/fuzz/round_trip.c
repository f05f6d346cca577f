/* The encoder. Any data comes back whole, with a base or without, from a stream that fits the
 * bound, and a new engine writes the same bytes as a used one of any instruction set. */
#include "tests/codec/spans.h"
#include "tests/fuzz/files.h"
#include "tests/fuzz/sample.h"

/* The sample with some bytes changed, among them the first, so that it is no lcz file. */
static uint8_t *make_earlier(const fuzz_sample *sample) {
    uint8_t *bytes = memcpy(test_alloc(sample->size), sample->bytes, sample->size);
    for (size_t at = 0; at < sample->size; at += 1 + sample->choice / 4)
        bytes[at] = (uint8_t)(bytes[at] + at % 7);
    bytes[0] = 0;
    return bytes;
}

static void check_stream(const fuzz_sample *sample) {
    lcz_context *context = shared_context();
    set_options(context, sample);
    uint8_t *earlier = make_earlier(sample);
    lcz_base *base = NULL;
    if (sample->choice & 2)
        CHECK_EQ(lcz_base_open_memory(NULL, earlier, sample->size, &base), LCZ_OK);
    CHECK_EQ(lcz_set_base(context, base), LCZ_OK);
    const size_t bound = lcz_compress_bound(context, sample->size);
    uint8_t *stream = test_alloc(bound);
    size_t size = 0;
    CHECK_EQ(lcz_compress(context, sample->bytes, sample->size, stream, bound, &size), LCZ_OK);
    const decoded_file decoded = decode_file(stream, size);
    CHECK_EQ(decoded.status, LCZ_OK);
    CHECK_EQ(decoded.size, sample->size);
    CHECK_BYTES(decoded.bytes, sample->bytes, sample->size);
    free(decoded.bytes);
    free(stream);
    CHECK_EQ(lcz_set_base(context, NULL), LCZ_OK);
    lcz_base_close(base);
    free(earlier);
}

static void check_engines(const fuzz_sample *sample) {
    static engine_set used;
    if (used.count == 0)
        used = open_engines();
    lcz_cpu *fresh = lcz_cpu_create(lcz_isa_best());
    CHECK(fresh != NULL);
    lcz_cpu *other = used.cpus[sample->choice / 2 % used.count];
    encoded_span first = encode_span(fresh, &sample->options, sample->bytes, sample->size);
    encoded_span second = encode_span(other, &sample->options, sample->bytes, sample->size);
    check_same_span(&first, &second);
    check_span_decodes(other, &first, sample->bytes);
    free_span(&first);
    free_span(&second);
    lcz_cpu_destroy(fresh);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const fuzz_sample sample = make_sample(data, size);
    if (sample.choice % 2)
        check_stream(&sample);
    else
        check_engines(&sample);
    free(sample.bytes);
    return 0;
}
