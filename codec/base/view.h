/* Finds the elements in which a span is compared with its base. */
#ifndef LCZ_CODEC_BASE_VIEW_H
#define LCZ_CODEC_BASE_VIEW_H

#include "codec/base/samples.h"
#include "codec/planner/view_search.h"

/* The span has BASE_LEAST_BYTES or more. */
TEAM_FN lcz_base_view find_base_view(lcz_view_state *state, const lcz_codec_options *options,
                                     const uint8_t *src, uint32_t size) {
    const view_choice unknown = {VIEWS, 0, 0};
    take_windows(state, src, size);
    const view_choice choice =
        search_views(state, options, unknown, src, size, SHORT_STRIDES, false);
    const view_shape shape = shape_of(choice.view);
    const lcz_base_view view = {(uint8_t)shape.width, (uint8_t)shape.head, shape.big_endian,
                                (uint8_t)choice.stride};
    return view;
}

#endif
