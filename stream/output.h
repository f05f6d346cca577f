/* Where results go. Memory and regular files take pieces in any order and from any thread; the
 * rest take them in order on the calling thread. */
#ifndef LCZ_STREAM_OUTPUT_H
#define LCZ_STREAM_OUTPUT_H

#include "os/pipes.h"
#include "stream/file_writer.h"
#include "stream/progress.h"

typedef enum {
    LCZ_OUTPUT_NOWHERE,
    LCZ_OUTPUT_MEMORY,
    LCZ_OUTPUT_FILE,
    LCZ_OUTPUT_DESCRIPTOR,
    LCZ_OUTPUT_CALLBACK,
} lcz_output_kind;

typedef struct {
    lcz_output_kind kind;
    int fd;
    uint8_t *memory;
    size_t capacity;
    lcz_write_fn write;
    void *user;
    const lcz_progress *progress;
    uint64_t base;    /* a file's position at the start */
    uint64_t offset;  /* bytes claimed */
    uint64_t lost_at; /* the first piece that could not be stored, if `lost` */
    bool lost;
    bool extending; /* the file had no bytes from `base` on */
    bool sparse;
    bool may_widen; /* a pipe that has not yet proved long */
    lcz_file_writer file;
    lcz_relay relay;
} lcz_output;

lcz_output lcz_output_to_memory(void *data, size_t capacity);
lcz_output lcz_output_to_callback(lcz_write_fn write, void *user);

/* Writes in order, whatever the descriptor is. */
lcz_output lcz_output_to_stream(int fd, const lcz_progress *progress);

/* Writes in the fastest way that the descriptor allows; -1 is nowhere. */
lcz_output lcz_output_to_descriptor(int fd, bool sparse, const lcz_progress *progress);

/* After this the output must not move, and lcz_output_close must follow. */
void lcz_output_open(lcz_output *output);

/* Appends bytes now. */
bool lcz_output_write(lcz_output *output, const uint8_t *data, size_t size, lcz_error *error);

/* Appends bytes now if order matters or they already lie in the output's memory. Otherwise it
 * sets *pending and claims room at *offset, which lcz_output_store must then fill. */
bool lcz_output_place(lcz_output *output, const uint8_t *data, size_t size, bool *pending,
                      uint64_t *offset, lcz_error *error);

bool lcz_output_store(lcz_output *output, const uint8_t *data, size_t size, uint64_t offset,
                      lcz_error *error);

/* Notes that storing at `offset` failed. */
void lcz_output_lose(lcz_output *output, uint64_t offset);

/* Once no store is running, leaves a file's size and position after its good bytes. */
void lcz_output_close(lcz_output *output, lcz_error *error);

#endif
