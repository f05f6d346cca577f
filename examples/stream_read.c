/* Pulls the original bytes of standard input, and counts them and the zeros among them. */
#include <lcz/lcz.h>
#include <unistd.h>

int main(void) {
    lcz_context *context = NULL;
    lcz_reader *reader = NULL;
    lcz_status status = lcz_context_create(&context);
    if (!status)
        status = lcz_reader_open_fd(context, STDIN_FILENO, &reader);

    unsigned long long total = 0, zeros = 0;
    for (size_t got = 1; !status && got > 0; total += got) {
        unsigned char block[1 << 16];
        status = lcz_reader_read(reader, block, sizeof block, &got);
        for (size_t i = 0; i < got; i++)
            zeros += block[i] == 0;
    }
    if (status)
        fprintf(stderr, "stream_read: %s\n", context ? lcz_message(context) : lcz_strerror(status));
    else
        printf("%llu bytes, %llu of them zero\n", total, zeros);
    lcz_reader_close(reader);
    lcz_context_destroy(context);
    return status != LCZ_OK;
}
