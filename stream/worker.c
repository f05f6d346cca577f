/* What one thread needs to run the codec. */
#include "stream/worker.h"

#include <string.h>

#include "stream/base.h"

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

lcz_differ *lcz_worker_differ(lcz_worker *worker) {
    if (!worker->differ)
        worker->differ = lcz_differ_create();
    return worker->differ;
}

/* The differences have a checksum of their own, so only the base is left to blame for the chunk's.
 */
static lcz_verdict decode_based(lcz_worker *worker, const lcz_base *base, const lcz_chunk *chunk,
                                const uint8_t *payload, uint8_t *dst, lcz_error *error) {
    const uint32_t size = chunk->raw_size;
    lcz_chunk differences = *chunk;
    lcz_base_tail tail;
    lcz_verdict verdict = lcz_base_tail_read(&differences, payload, &tail);
    if (verdict || (verdict = lcz_cpu_decode_chunk(worker->cpu, &differences, payload, dst)))
        return verdict;
    if (!lcz_worker_differ(worker))
        return LCZ_VERDICT_NO_MEMORY;
    uint64_t offset = lcz_tail_offset(tail);
    const uint8_t *old = offset + size <= base->size
                             ? lcz_base_view_range(base, &worker->base_bytes, size, offset, error)
                             : NULL;
    if (!old)
        return LCZ_VERDICT_WRONG_BASE;
    if (differences.pipeline == LCZ_PIPELINE_ZEROS)
        memcpy(dst, old, size);
    else
        lcz_differ_restore(worker->differ, lcz_tail_form(tail), old, dst, size);
    return LCZ_FORMAT_HASH(dst, size) == chunk->raw_hash ? LCZ_VERDICT_GOOD
                                                         : LCZ_VERDICT_WRONG_BASE;
}

lcz_verdict lcz_worker_decode(lcz_worker *worker, const lcz_base *base, const lcz_chunk *chunk,
                              const uint8_t *payload, uint8_t *dst, lcz_error *error) {
    lcz_cpu *cpu = lcz_worker_cpu(worker);
    lcz_verdict verdict =
        cpu ? lcz_cpu_decode_chunk(cpu, chunk, payload, dst) : LCZ_VERDICT_NO_MEMORY;
    return verdict == LCZ_VERDICT_NO_BASE && base
               ? decode_based(worker, base, chunk, payload, dst, error)
               : verdict;
}

void lcz_worker_free(lcz_worker *worker) {
    lcz_cpu_destroy(worker->cpu);
    lcz_fallback_destroy(worker->fallback);
    lcz_differ_destroy(worker->differ);
    lcz_gpu_slot_destroy(worker->gpu_slot);
    lcz_buffer_free(&worker->scratch);
    lcz_buffer_free(&worker->base_bytes);
    lcz_buffer_free(&worker->warm);
    *worker = (lcz_worker){0};
}
