/* Encodes a field in several ways, and keeps the smallest. */
#ifndef LCZ_CODEC_SECTIONS_TRIALS_H
#define LCZ_CODEC_SECTIONS_TRIALS_H

#include "codec/sections/contest.h"
#include "codec/sections/field_encode.h"

/* A sweep takes as long for any element. Where more than so many fit in a byte without it, xz would
 * decode faster. */
enum { SWEEP_MOST_PER_BYTE = 6 };

/* A sweep decodes some twenty times slower, so it has to save this much. */
TEAM_FN uint32_t sweep_toll(const lcz_field_job *job) {
    return job->member.width * member_elements(&job->member) / 512;
}

/* Changes the best plan so far that has no sweep. Returns whether there is any change. */
TEAM_FN bool apply_trial(lcz_field_plan *plan, uint32_t trial, uint32_t width, uint32_t stride) {
    switch (trial) {
    case LCZ_TRIAL_DICTIONARY:
    case LCZ_TRIAL_DICTIONARY_AGAIN:
        plan->dictionary = !plan->dictionary;
        return width >= 2 && (trial == LCZ_TRIAL_DICTIONARY || plan->mask);
    case LCZ_TRIAL_MATCH_PAIRS:
    case LCZ_TRIAL_MATCH_SINGLES:
    case LCZ_TRIAL_MATCH_RUNS:
        plan->mask = LCZ_MASK_MATCH;
        plan->match_run = trial == LCZ_TRIAL_MATCH_SINGLES ? 1
                          : trial == LCZ_TRIAL_MATCH_PAIRS ? 2
                          : stride == 3 || stride == 4     ? (uint8_t)stride
                                                           : 5;
        plan->dictionary = plan->dictionary && trial != LCZ_TRIAL_MATCH_SINGLES;
        return width >= 4;
    case LCZ_TRIAL_REPEAT:
        plan->mask = plan->mask == LCZ_MASK_NONE ? LCZ_MASK_REPEAT : LCZ_MASK_NONE;
        return true;
    case LCZ_TRIAL_FILL: {
        bool filled = plan->mask == LCZ_MASK_FILL;
        plan->mask = LCZ_MASK_FILL;
        return !filled;
    }
    case LCZ_TRIAL_UNPREDICTED:
        plan->unpredicted = 1;
        return true;
    case LCZ_TRIAL_OTHER_SCALE:
        plan->other_scale = 1;
        return true;
    case LCZ_TRIAL_RECURRING_STEPS:
        plan->summed = plan->unpredicted = true;
        plan->mask = LCZ_MASK_MATCH;
        plan->dictionary = false;
        plan->match_run = 8;
        plan->map = LCZ_MAP_IDENTITY;
        plan->shift = 0;
        return width >= 4 && !plan->is_float;
    case LCZ_TRIAL_SWEEP:
    case LCZ_TRIAL_SWEEP_DIFFERENCES:
    case LCZ_TRIAL_SWEEP_AGAIN:
        plan->sweep = trial == LCZ_TRIAL_SWEEP_DIFFERENCES ? SWEEP_DIFFERENCES : SWEEP_VALUES;
        plan->unpredicted = false;
        return true;
    case LCZ_TRIAL_SWEEP_BARE: {
        /* A sweep's codes follow runs by themselves, and its weights suit values more than ranks.
         */
        bool bare = !plan->mask && !plan->dictionary;
        plan->mask = LCZ_MASK_NONE;
        plan->dictionary = false;
        plan->sweep = SWEEP_VALUES;
        return !bare;
    }
    default: { /* LCZ_TRIAL_UNMAPPED */
        bool mapped = plan->map != LCZ_MAP_IDENTITY;
        plan->map = LCZ_MAP_IDENTITY;
        plan->shift = 0;
        return mapped;
    }
    }
}

typedef struct {
    lcz_field_plan plan;
    uint32_t size;
} tried_plan;

/* What the trials so far have shown. */
typedef struct {
    tried_plan plain, swept; /* the best of each sort */
    bool swept_as_is;        /* a sweep has seen the elements as the plain plan leaves them */
} findings;

/* Returns whether the trial is worth making. */
TEAM_FN bool plan_trial(const findings *found, uint32_t trial, const lcz_field_job *job,
                        lcz_field_plan *plan) {
    if (trial != LCZ_TRIAL_SWEEP_LARGE)
        return apply_trial(plan, trial, held_width(&job->member), job->series.stride) &&
               !(plan->sweep &&
                 found->plain.size < member_elements(&job->member) / SWEEP_MOST_PER_BYTE) &&
               !(trial == LCZ_TRIAL_SWEEP_AGAIN && found->swept_as_is);
    *plan = found->swept.plan;
    plan->sweep |= SWEEP_LARGE;
    return found->swept.size - found->swept.size / 16 < found->plain.size &&
           found->swept.plan.sweep;
}

/* Encodes the field as planned, and makes the first `trials` trials. */
TEAM_STAGE bool encode_best_field(lcz_team *team, payload_out *out, const lcz_field_plan *first,
                                  const lcz_field_job *job, uint32_t trials) {
    contest rivals = open_contest(out);
    findings found = {{*first, UINT32_MAX}, {*first, UINT32_MAX}, false};
    if (TEAM_RANK == 0)
        team->sweep_cost = UINT32_MAX;
    for (uint32_t round = 0; round <= trials; round++) {
        lcz_field_plan plan = found.plain.plan;
        if (round && !plan_trial(&found, round - 1, job, &plan))
            continue;
        payload_out version = next_version(&rivals);
        const bool fits =
            BY_WIDTH(held_width(&job->member), encode_field, team, &version, &plan, job);
        const tried_plan tried = {plan, fits ? version_size(&rivals, &version) : UINT32_MAX};
        judge_version(&rivals, &version,
                      fits && !(plan.sweep && tried.size + sweep_toll(job) >= found.plain.size));
        found.swept_as_is = found.swept_as_is || plan.sweep;
        if (plan.sweep && tried.size < found.swept.size) {
            found.swept = tried;
        } else if (!plan.sweep && tried.size < found.plain.size) {
            found.plain = tried;
            found.swept_as_is = found.swept_as_is && round - 1 == LCZ_TRIAL_OTHER_SCALE;
        }
    }
    return rivals.best != 0;
}

#endif
