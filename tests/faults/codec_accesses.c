/* Tells ThreadSanitizer what the codec reads and writes, as that is compiled without it. */
#include "codec/cpu.h"
#include "tests/faults/wrap.h"

void note_read(const void *start, unsigned long size) __asm__("__tsan_read_range");
void note_write(void *start, unsigned long size) __asm__("__tsan_write_range");

WRAP(size_t, lcz_cpu_encode_span,
     (lcz_cpu * cpu, const lcz_codec_options *options, const uint8_t *src, uint32_t size,
      uint8_t *records, lcz_chunk *chunks)) {
    note_write(cpu, 1);
    note_read(src, size);
    size_t used = real_lcz_cpu_encode_span(cpu, options, src, size, records, chunks);
    note_write(records, used);
    note_write(chunks, sizeof *chunks);
    return used;
}

WRAP(lcz_verdict, lcz_cpu_decode_chunk,
     (lcz_cpu * cpu, const lcz_chunk *chunk, const uint8_t *payload, uint8_t *dst)) {
    note_write(cpu, 1);
    note_read(payload, chunk->stored_size);
    note_write(dst, chunk->raw_size);
    return real_lcz_cpu_decode_chunk(cpu, chunk, payload, dst);
}
