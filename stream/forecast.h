/* Where each batch of records will stand in the caller's memory, so that a GPU can download it
 * straight there. That is known once the earlier batches' kernels have run, provided that the
 * fallback then changes nothing. If it does, the forecast ends, and the batches that were placed
 * too far on are moved back as they are delivered. Joined chunks only put off the end of a frame,
 * so those batches have room for it before them. */
#ifndef LCZ_STREAM_FORECAST_H
#define LCZ_STREAM_FORECAST_H

#include "format/portable.h"
#include "os/threads.h"

typedef struct {
    const uint8_t *in; /* the stream's first byte */
    uint8_t *out;
    size_t capacity;
    uint32_t chunk_size;
} lcz_forecast_stream;

typedef struct {
    lcz_lock lock;
    lcz_condition changed;
    bool holds;
    lcz_forecast_stream stream;
    size_t in_offset, out_offset; /* of the batch whose turn it is */
} lcz_forecast;

void lcz_forecast_init(lcz_forecast *forecast);
void lcz_forecast_destroy(lcz_forecast *forecast);

/* Call it while no batch is running. */
void lcz_forecast_start(lcz_forecast *forecast, lcz_forecast_stream stream);

/* Waits for the earlier batches to be placed, and returns this one's place. After one NULL, all
 * later batches get NULL. */
uint8_t *lcz_forecast_place(lcz_forecast *forecast, const uint8_t *in, size_t in_size,
                            size_t records_size);

/* Must be called for a batch that changes its size, or will never ask for its place. */
void lcz_forecast_end(lcz_forecast *forecast);

#endif
