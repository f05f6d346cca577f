/* Runs recovery, and holds its result against what is known of the damage. */
#ifndef LCZ_TESTS_STREAM_RECOVERY_ORACLE_H
#define LCZ_TESTS_STREAM_RECOVERY_ORACLE_H

#include "tests/stream/recovery/specimen.h"

typedef struct {
    lcz_loss kind;
    uint64_t offset, size;
} loss;

/* Of the last call below. */
extern loss losses[2 * MOST_CHUNKS];
extern size_t loss_count;

extern lcz_context *shared_context;

lcz_status recover_call(lcz_context *context, int in, int out);
lcz_status repair_call(lcz_context *context, int in, int out);

void check_only_loss(lcz_loss kind, uint64_t offset, uint64_t size);

typedef enum { FROM_FILE, THROUGH_PIPES, BY_REPAIR, ROUTES } route;

/* Demands every untouched chunk at its offset, and every other byte right or a listed zero. It
 * frees the victim's file. */
void check_recovery(specimen *victim, route way);
size_t recoveries_checked(void);

/* The files' tests. */
void run_random_damage_tests(void);
void run_extreme_tests(void);
void run_repair_tests(void);
void run_bad_block_tests(void);

#endif
