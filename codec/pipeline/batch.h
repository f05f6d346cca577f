/* Template: several runs of a group at once, so that a GPU thread has independent work. */

#ifndef EACH_BATCH
/* `at` is the first element of each batch. */
#define EACH_BATCH(at, group)                                                                      \
    ROLLED for (uint32_t at = (group)*LCZ_GROUP, at##_left = LCZ_GROUP / RUN_BATCH; at##_left;     \
                at##_left--, (at) += RUN_BATCH)
#endif

TEAM_FN void W(load_batch)(const WORD *elements, uint32_t at, WORD *batch) {
    EACH (part, RUN_BATCH / RUN)
        W(load_run)(elements, at + part * RUN, batch + part * RUN);
}

TEAM_FN void W(store_batch)(WORD *elements, uint32_t at, const WORD *batch) {
    EACH (part, RUN_BATCH / RUN)
        W(store_run)(elements, at + part * RUN, batch + part * RUN);
}
