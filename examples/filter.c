/* filter [-d]: compresses or restores standard input to standard output, on the best device. */
#include <lcz/lcz.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char **argv) {
    int restore = argc == 2 && strcmp(argv[1], "-d") == 0;
    if (argc > 1 && !restore) {
        fputs("usage: filter [-d] < IN > OUT\n", stderr);
        return 2;
    }
    lcz_context *context = NULL;
    lcz_status status = lcz_context_create(&context);
    if (!status)
        status = lcz_set_device(context, "auto");
    if (!status)
        status = restore ? lcz_decompress_fd(context, STDIN_FILENO, STDOUT_FILENO)
                         : lcz_compress_fd(context, STDIN_FILENO, STDOUT_FILENO);
    if (status)
        fprintf(stderr, "filter: %s\n", context ? lcz_message(context) : lcz_strerror(status));
    lcz_context_destroy(context);
    return status != LCZ_OK;
}
