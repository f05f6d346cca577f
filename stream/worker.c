/* What one thread needs to run the codec. */
#include "stream/worker.h"

lcz_cpu *lcz_worker_cpu(lcz_worker *worker) {
    if (!worker->cpu)
        worker->cpu = lcz_cpu_create(lcz_isa_best());
    return worker->cpu;
}

lcz_fallback *lcz_worker_fallback(lcz_worker *worker) {
    if (!worker->fallback)
        worker->fallback = lcz_fallback_create();
    return worker->fallback;
}

lcz_verdict lcz_worker_decode(lcz_worker *worker, const lcz_chunk *chunk, const uint8_t *payload,
                              uint8_t *dst) {
    lcz_cpu *cpu = lcz_worker_cpu(worker);
    return cpu ? lcz_cpu_decode_chunk(cpu, chunk, payload, dst) : LCZ_VERDICT_NO_MEMORY;
}

void lcz_worker_free(lcz_worker *worker) {
    lcz_cpu_destroy(worker->cpu);
    lcz_fallback_destroy(worker->fallback);
    lcz_gpu_slot_destroy(worker->gpu_slot);
    lcz_buffer_free(&worker->scratch);
    lcz_buffer_free(&worker->warm);
    *worker = (lcz_worker){0};
}
