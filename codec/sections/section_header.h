/* Reads the header of a section, of either pipeline. */
#ifndef LCZ_CODEC_SECTIONS_SECTION_HEADER_H
#define LCZ_CODEC_SECTIONS_SECTION_HEADER_H

#include "codec/sections/cursor.h"

typedef struct {
    lcz_section_header header;
    const uint8_t *tail; /* after the header: the bytes of no element, or the members */
    uint32_t record;     /* its bytes, where the section lists members; else 0 */
} lcz_section;

TEAM_FN lcz_member section_member(const lcz_section *section, uint32_t field) {
    const lcz_member plain = {
        (uint8_t)(section->header.width | section->header.big_endian * LCZ_FIELD_BIG_ENDIAN), 1};
    return section->header.width ? plain : ((const lcz_member *)section->tail)[field];
}

TEAM_FN bool read_section(payload_in *in, bool extended, uint32_t bytes_left,
                          lcz_section *section) {
    lcz_section_header *header = &section->header;
    if (in->at == in->end)
        return false;
    copy_header(header, in->base + in->at, sizeof *header);
    const bool listed = extended && header->width == 0;
    if (listed ? header->size - 1 >= bytes_left || header->big_endian || header->head
               : !section_valid(header, bytes_left))
        return false;
    const uint32_t members = only_if(listed, header->fields);
    section->tail = in->base + in->at + sizeof *header;
    section->record = 0;
    if (!payload_take(in,
                      (uint32_t)sizeof *header + (members ? members * (uint32_t)sizeof(lcz_member)
                                                          : section_edge_bytes(header))))
        return false;
    ROLLED for (uint32_t i = 0; i < members; i++) {
        const lcz_member member = section_member(section, i);
        const uint32_t width = field_width(member.kind);
        if ((width - 1 > 3 && width != 8) || member.columns == 0)
            return false;
        section->record += width * member.columns;
    }
    return !members || header->size % section->record == 0;
}

#endif
