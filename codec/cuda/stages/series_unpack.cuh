/* Template: takes a series through the unpacker, slice after slice. */

#ifndef LCZ_CODEC_CUDA_STAGES_SERIES_UNPACK_CUH
#define LCZ_CODEC_CUDA_STAGES_SERIES_UNPACK_CUH
/* One thread calls this, between barriers. */
TEAM_FN void start_unpacking(const lcz_series &series, const lcz_residual_form &form,
                             const uint8_t *low, const uint8_t *escapes) {
    series_job *job = &team_slices()->job;
    start_series_job(series, form);
    job->low = (uint8_t *)low;
    job->escapes = escapes;
    EACH (i, LCZ_MAX_LAGS)
        job->sums[i] = 0;
}

TEAM_FN bool escapes_are_used_up() {
    const series_job *job = &team_slices()->job;
    return job->done.escapes == job->series.escape_bytes;
}
#endif

/* The reverse of measure and pack. Returns whether the escapes were used up exactly. */
TEAM_FN bool W(unpack)(lcz_team * /*team*/, const lcz_series *series, const lcz_residual_form *form,
                       const uint8_t *low, const uint8_t *escapes) {
    team_sync();
    if (TEAM_RANK == 0)
        start_unpacking(*series, *form, low, escapes);
    team_sync();
    STRIDED_FOR (first, 0, series->count, SLICE_BYTES / WIDTH) {
        const uint32_t count = min_u32(series->count - first, SLICE_BYTES / WIDTH);
        W(unpack_lines)<ANY_SERIES>(first / LINE_ELEMENTS, W(line_count)(count));
        store_rows(series->elements + first * WIDTH, slice_memory(), count * WIDTH);
        team_sync();
    }
    return escapes_are_used_up();
}
