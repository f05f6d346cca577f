/* The product of lcz_recover_fd. */
#include "stream/amounts.h"
#include "stream/recover/product.h"

static bool write_chunk(lcz_product *product, const lcz_chunk *chunk, const uint8_t *payload,
                        const uint8_t *raw) {
    (void)payload;
    return lcz_product_write(product, raw, chunk->raw_size);
}

static bool write_zeros(lcz_product *product, uint64_t size) {
    lcz_output *output = &product->output;
    if (output->kind == LCZ_OUTPUT_NOWHERE || (output->kind == LCZ_OUTPUT_FILE && output->sparse)) {
        output->offset += size;
        return true;
    }
    for (size_t step = 0; size > 0; size -= step) {
        step = lcz_at_most(size, LCZ_CHUNK_MAX_BYTES);
        const uint8_t *zeros = lcz_product_zeros(product, step);
        if (!zeros || !lcz_product_write(product, zeros, step) ||
            !lcz_progress_report(output->progress, product->error))
            return false;
    }
    return true;
}

const lcz_product_kind lcz_original_bytes = {.chunk = write_chunk, .zeros = write_zeros};
