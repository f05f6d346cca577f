/* Writes the steps of a small simulation to standard output, compressed. Each is flushed, so that
 * `stream_write | stream_read` sees it at once. */
#include <lcz/lcz.h>
#include <unistd.h>

enum { CELLS = 50000, STEPS = 20 };

static float heat[CELLS];

static void diffuse(void) {
    heat[0] += 100;
    for (int i = 1; i < CELLS; i++)
        heat[i] += 0.9999F * (heat[i - 1] - heat[i]);
}

int main(void) {
    lcz_writer *writer = NULL;
    lcz_status status = lcz_writer_open_fd(NULL, STDOUT_FILENO, &writer);
    for (int step = 0; !status && step < STEPS; step++) {
        diffuse();
        status = lcz_writer_write(writer, heat, sizeof heat);
        if (!status)
            status = lcz_writer_flush(writer);
    }
    if (!status)
        status = lcz_writer_finish(writer);
    lcz_writer_close(writer);
    if (status)
        fprintf(stderr, "stream_write: %s\n", lcz_strerror(status));
    return status != LCZ_OK;
}
