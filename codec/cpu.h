/* The CPU engine: spans to chunk records, and one payload back to its bytes. */
#ifndef LCZ_CODEC_CPU_H
#define LCZ_CODEC_CPU_H

#include "codec/options.h"

LCZ_BEGIN_C

/* Instruction sets. All give the same bytes. Of those that a processor has, the last is the best.
 */
typedef enum {
    LCZ_ISA_PORTABLE,
    LCZ_ISA_AVX2,
    LCZ_ISA_AVX512,
    LCZ_ISA_NEON,
    LCZ_ISA_COUNT
} lcz_isa;

bool lcz_isa_available(lcz_isa isa);
lcz_isa lcz_isa_best(void);

/* Working memory for one thread. It grows with the largest chunk that it meets. */
typedef struct lcz_cpu lcz_cpu;

lcz_cpu *lcz_cpu_create(lcz_isa isa);
void lcz_cpu_destroy(lcz_cpu *cpu);

/* Encodes one span of 1 to LCZ_SPAN_BYTES bytes as ceil(size / chunk_size) records, back to back
 * in `records`, which holds lcz_records_bound() bytes and may have any alignment. A record is
 * LCZ_CHUNK_HEADER_BYTES left for the caller to fill, then the payload padded with zeros.
 * Returns the bytes used, or 0 when memory runs out. */
size_t lcz_cpu_encode_span(lcz_cpu *cpu, const lcz_codec_options *options, const uint8_t *src,
                           uint32_t size, uint8_t *records, lcz_chunk *chunks);

/* Checks the padded payload, decodes it into the raw_size bytes at `dst`, and checks those. */
lcz_verdict lcz_cpu_decode_chunk(lcz_cpu *cpu, const lcz_chunk *chunk, const uint8_t *payload,
                                 uint8_t *dst);

/* The check of a padded payload. */
uint32_t lcz_cpu_payload_check(const lcz_cpu *cpu, const uint8_t *payload, uint32_t stored_size);

/* Fills in both checks of a chunk whose sizes are set and whose payload is padded. */
void lcz_cpu_check_chunk(const lcz_cpu *cpu, const uint8_t *raw, const uint8_t *payload,
                         lcz_chunk *chunk);

/* Says in words what a chunk's pipeline does. The text is cut to fit `capacity`. */
void lcz_describe_chunk(const lcz_chunk *chunk, const uint8_t *payload, char *text,
                        size_t capacity);

LCZ_END_C

#endif
