/* Hands out places in the output, in the order of the input. */
#include "stream/forecast.h"

#include "format/footer.h"

void lcz_forecast_init(lcz_forecast *forecast) {
    lcz_lock_init(&forecast->lock);
    lcz_condition_init(&forecast->changed);
    forecast->holds = false;
}

void lcz_forecast_destroy(lcz_forecast *forecast) {
    lcz_condition_destroy(&forecast->changed);
    lcz_lock_destroy(&forecast->lock);
}

static uint32_t frame_chunks(const lcz_forecast_stream *stream) {
    return lcz_chunks_per_frame(lcz_chunk_log(stream->chunk_size));
}

static size_t frame_bytes(const lcz_forecast_stream *stream) {
    return (size_t)frame_chunks(stream) * stream->chunk_size;
}

void lcz_forecast_start(lcz_forecast *forecast, lcz_forecast_stream stream) {
    forecast->holds = true;
    forecast->stream = stream;
    forecast->in_offset = forecast->out_offset = 0;
}

static uint8_t *advance(lcz_forecast *forecast, size_t in_size, size_t records_size) {
    const lcz_forecast_stream *stream = &forecast->stream;
    size_t in_frame = forecast->in_offset % frame_bytes(stream), place = forecast->out_offset;
    if (in_frame == 0)
        place += LCZ_FRAME_HEADER_BYTES + (place ? lcz_frame_tail_size(frame_chunks(stream)) : 0);
    forecast->in_offset += in_size;
    forecast->out_offset = place + records_size;
    forecast->holds =
        in_frame + in_size <= frame_bytes(stream) && forecast->out_offset <= stream->capacity;
    return forecast->holds ? stream->out + place : NULL;
}

uint8_t *lcz_forecast_place(lcz_forecast *forecast, const uint8_t *in, size_t in_size,
                            size_t records_size) {
    lcz_lock_take(&forecast->lock);
    while (forecast->holds && in != forecast->stream.in + forecast->in_offset)
        lcz_condition_wait(&forecast->changed, &forecast->lock);
    uint8_t *place = forecast->holds ? advance(forecast, in_size, records_size) : NULL;
    lcz_condition_wake_all(&forecast->changed);
    lcz_lock_release(&forecast->lock);
    return place;
}

void lcz_forecast_end(lcz_forecast *forecast) {
    lcz_lock_take(&forecast->lock);
    forecast->holds = false;
    lcz_condition_wake_all(&forecast->changed);
    lcz_lock_release(&forecast->lock);
}
