/* Where the elements of one field lie in a chunk. */
#ifndef LCZ_CODEC_PIPELINE_VIEW_H
#define LCZ_CODEC_PIPELINE_VIEW_H

#include "codec/pipeline/layout.h"

typedef struct {
    uint8_t *first; /* an encoder only reads through it */
    uint32_t count;
    uint32_t step; /* in bytes */
    bool big_endian;
} lcz_view;

LCZ_INLINE lcz_view field_view(const lcz_section_header *section, const uint8_t *section_start,
                               uint32_t field) {
    lcz_view view = {(uint8_t *)section_start + section->head + field * section->width,
                     field_elements(section, field), (uint32_t)section->fields * section->width,
                     section->big_endian != 0};
    return view;
}

LCZ_INLINE bool section_valid(const lcz_section_header *section, uint32_t bytes_left) {
    uint32_t width = section->width;
    return (width == 1 || width == 2 || width == 4 || width == 8) && section->big_endian <= 1 &&
           section->head < width && section->fields >= 1 && section->fields <= LCZ_MAX_FIELDS &&
           section->size <= bytes_left && section->size >= section->head + section->fields * width;
}

#endif
