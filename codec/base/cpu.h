/* The CPU's steps around the engine for chunks that are coded as their differences to a base. */
#ifndef LCZ_CODEC_BASE_CPU_H
#define LCZ_CODEC_BASE_CPU_H

#include "codec/base/layout.h"

LCZ_BEGIN_C

/* Working memory for one thread. */
typedef struct lcz_differ lcz_differ;

lcz_differ *lcz_differ_create(void);
void lcz_differ_destroy(lcz_differ *differ);

/* Comes before lcz_differ_choose is called for the span's chunks. */
void lcz_differ_survey(lcz_differ *differ, const lcz_codec_options *options, const uint8_t *span,
                       uint32_t size);

/* Returns whether a chunk should be coded as its differences to these bytes of the base. */
bool lcz_differ_choose(const lcz_differ *differ, const uint8_t *src, const uint8_t *base,
                       uint32_t size, lcz_base_form *form);

void lcz_differ_subtract(lcz_differ *differ, lcz_base_form form, const uint8_t *src,
                         const uint8_t *base, uint8_t *differences, uint32_t size);

/* Turns differences into the original bytes, in place. */
void lcz_differ_restore(lcz_differ *differ, lcz_base_form form, const uint8_t *base, uint8_t *bytes,
                        uint32_t size);

void lcz_base_tail_write(uint8_t *at, lcz_base_tail tail);

/* Reads the tail of a payload of pipeline 8, and turns `chunk` into that of the differences. */
lcz_verdict lcz_base_tail_read(lcz_chunk *chunk, const uint8_t *payload, lcz_base_tail *tail);

/* As lcz_describe_chunk, for a chunk of any pipeline. */
void lcz_describe_with_base(const lcz_chunk *chunk, const uint8_t *payload, char *text,
                            size_t capacity);

LCZ_END_C

#endif
