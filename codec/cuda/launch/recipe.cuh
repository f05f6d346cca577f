/* All that an encoder of pages derives from a plan before it starts on a page. That takes one
 * thread long, so where all pages of a region are alike, the planning kernel leaves it in their
 * plan. */
#ifndef LCZ_CODEC_CUDA_LAUNCH_RECIPE_CUH
#define LCZ_CODEC_CUDA_LAUNCH_RECIPE_CUH

#include "codec/numeric/maps/maps.h"
#include "codec/pages/choices.h"

/* One thread prepares a field's map for all. */
union prepared_map {
    map_1 of_1;
    map_2 of_2;
    map_4 of_4;
    map_8 of_8;
};

TEAM_FN void prepare_map(prepared_map *map, uint32_t width, uint32_t kind, uint32_t shift,
                         const lcz_field_constants *constants) {
    switch (width) {
    case 1:
        map->of_1 = make_map_1(kind, shift, constants);
        break;
    case 2:
        map->of_2 = make_map_2(kind, shift, constants);
        break;
    case 4:
        map->of_4 = make_map_4(kind, shift, constants);
        break;
    default:
        map->of_8 = make_map_8(kind, shift, constants);
    }
}

/* In a plan, it starts at the predictor, and ends over the fields that such a plan does not use. */
struct lcz_page_recipe {
    lcz_planned_predictor planned;
    lcz_field_plan field;
    lcz_page_cut cut;
    prepared_map map;
    lcz_page_field header; /* so far */
    uint32_t total, kept;  /* the field's elements */
    bool is_page;          /* byte for byte */
    bool plain;            /* and with at most a map of single elements */
    bool last;
};

static_assert(offsetof(lcz_plan, predictor) + offsetof(lcz_page_recipe, field) ==
                      offsetof(lcz_plan, fields) &&
                  sizeof(lcz_page_recipe) - offsetof(lcz_page_recipe, field) <=
                      PLAN_RUNS_AT * sizeof(lcz_field_plan),
              "a plan has room for its recipe");

TEAM_FN lcz_page_recipe *lcz_recipe_in(const lcz_plan *plan) {
    return (lcz_page_recipe *)&plan->predictor;
}

TEAM_FN bool lcz_pages_are_alike(const lcz_plan *plan) {
    return (plan->section_count == 1) & (plan->record_at == 0) &
           ((plan->sections[0].stride == 1) | (plan->predictor.lag > 1));
}

/* These two are for one thread. */
TEAM_STAGE void lcz_choose_field(lcz_page_recipe *recipe, const lcz_plan *plan, uint32_t field) {
    const lcz_field_plan own = recipe->field = *enter_field(plan, &recipe->cut, field);
    prepare_map(&recipe->map, recipe->cut.width, own.map, own.shift, &own.constants);
    const lcz_page_cut &cut = recipe->cut;
    recipe->header = open_page_field(&cut);
    recipe->total = recipe->kept = cut.shape.records * cut.columns;
    recipe->is_page =
        cut.shape.head == 0 && cut.shape.record == cut.width && !cut.big_endian && cut.fields == 1;
    recipe->plain = recipe->is_page && !own.mask && !own.dictionary && !map_is_ranked(own.map) &&
                    !own.sparse && !own.pattern;
    recipe->last = field + 1 == cut.fields;
}

TEAM_STAGE void lcz_make_recipe(lcz_page_recipe *recipe, const lcz_plan *plan,
                                const lcz_level *level, uint32_t in_span, uint32_t size) {
    recipe->cut = cut_page(plan, level, in_span, size);
    if (recipe->cut.fields)
        lcz_choose_field(recipe, plan, 0);
}

#endif
